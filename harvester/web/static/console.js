// Conveniences only: every page works without them.
"use strict";

const KEYS = { ArrowLeft: "a[rel=prev], [data-turn=prev]", ArrowRight: "a[rel=next], [data-turn=next]" };

document.addEventListener("keydown", (event) => {
  const modified = event.altKey || event.ctrlKey || event.metaKey;
  if (modified || event.target.closest("input, select, textarea")) return;
  if (event.key === "/") {
    event.preventDefault();
    document.querySelector("input[type=search]")?.select();
  } else if (event.key in KEYS && !event.shiftKey) {
    document.querySelector(KEYS[event.key])?.click();
  }
});

// The next page may be there before the second click of two, with another matter's button under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.form?.method === "post") event.preventDefault();
});

// Filters that are not in use stay out of the address.
document.querySelector("form.search")?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

// After Back, a browser shows what was last typed, and not the search whose results are on the page.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) for (const form of document.querySelectorAll("form[role=search]")) form.reset();
});

for (const button of document.querySelectorAll("button[data-copy]")) {
  const source = document.getElementById(button.dataset.copy);
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(source);
    // Browsers offer the clipboard only over HTTPS and on this machine, and may refuse it there too.
    const written = await navigator.clipboard?.writeText(source.textContent).then(() => true, () => false);
    button.textContent = written || document.execCommand("copy") ? "Copied" : "Selected: copy it now";
    setTimeout(() => (button.textContent = label), 2000);
  });
}

addEventListener("load", () => {
  const next = document.querySelector("[data-next-picture]");
  if (next) new Image().src = next.dataset.nextPicture;
});

if (!location.hash) document.querySelector(".leaf mark")?.scrollIntoView({ block: "nearest" });

// Parts marked data-live follow the archive. Whenever they do not, the page says so.
const FOCUSABLE = "a[href], button, summary";
const ANSWER_MILLISECONDS = 15000;
let renewedAt = new Date();

function renew(part, update) {
  const name = (each) => [each.href, each.form?.getAttribute("action"), each.ariaLabel ?? each.textContent].join();
  const focused = part.contains(document.activeElement) && name(document.activeElement);
  part.replaceChildren(...update.childNodes);
  if (focused) [...part.querySelectorAll(FOCUSABLE)].find((each) => name(each) === focused)?.focus({ preventScroll: true });
}

// Gives the reason if the page could not be brought up to date.
async function refresh() {
  const signal = AbortSignal.timeout(ANSWER_MILLISECONDS);
  const response = await fetch(location.href, { headers: { "X-Live": "1" }, signal });
  if (response.redirected) return "Reload it, as you may have to sign in again.";
  if (!response.ok) return "Reload it to see why.";
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  let obstacle;
  for (const part of document.querySelectorAll("[data-live]")) {
    const update = fresh.getElementById(part.id);
    if (!update || update.innerHTML === part.innerHTML) continue;
    const selecting = !getSelection().isCollapsed && part.contains(getSelection().anchorNode);
    if (selecting) obstacle = "They go on once no text is selected.";
    else renew(part, update);
  }
  return obstacle;
}

async function follow() {
  if (!document.hidden) {
    const obstacle = await refresh().catch(() => "The console does not answer.");
    const warning = document.getElementById("stale");
    if (!obstacle) renewedAt = new Date();
    const text = obstacle ? `Updates have stopped: this page is as it was at ${renewedAt.toLocaleTimeString()}. ${obstacle}` : "";
    if (warning.textContent !== text) warning.textContent = text;
    warning.hidden = !obstacle;
  }
  setTimeout(follow, 2000);
}

if (document.querySelector("main [data-live]")) setTimeout(follow, 2000);
