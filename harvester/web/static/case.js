// Keeps the citation at the page in view, and names the writing if that is not the Court's.

const text = document.querySelector(".typeset");
const citation = document.getElementById("citation");
const pin = citation.querySelector("[data-before-pin]");
const writing = citation.querySelector("[data-at-first]");
const pages = [...text.querySelectorAll("[data-pin]")];
const writings = [...text.querySelectorAll("[data-writing]")];
const topOf = (element) => element.getBoundingClientRect().top;
const isInView = (box) => box.bottom >= 0 && box.top < innerHeight;

function cite(hasBegun) {
  const page = pages.findLast(hasBegun);
  const isFirst = !page || page === pages[0];
  pin.textContent = isFirst ? "" : pin.dataset.beforePin + page.dataset.pin;
  const named = writings.findLast(hasBegun)?.dataset.writing ?? writing.dataset.atFirst;
  writing.textContent = named && ` (${named})`;
}

// Selected words come first, then the page that a link led to, and then whatever is being read.
function update() {
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  if (range && !range.collapsed && text.contains(range.startContainer) && isInView(range.getBoundingClientRect())) {
    const start = range.cloneRange();
    start.collapse(true);
    return cite((mark) => start.comparePoint(mark, 0) <= 0);
  }
  const target = text.querySelector(":target");
  const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  const isAtTarget = target && topOf(target) >= -1 && topOf(target) < innerHeight / (isAtEnd ? 1 : 2);
  const line = isAtTarget ? topOf(target) + 12 : innerHeight / 4;
  cite((mark) => topOf(mark) <= line);
}

addEventListener("scroll", update, { passive: true });
addEventListener("hashchange", update);
addEventListener("load", update);
document.addEventListener("selectionchange", () => {
  if (text.contains(getSelection().anchorNode)) update();
});
