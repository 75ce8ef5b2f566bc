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
    // Browsers offer the clipboard only over HTTPS and on this machine.
    if (navigator.clipboard) await navigator.clipboard.writeText(source.textContent);
    else document.execCommand("copy");
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = label), 2000);
  });
}

addEventListener("load", () => {
  const next = document.querySelector("[data-next-picture]");
  if (next) new Image().src = next.dataset.nextPicture;
});

if (!location.hash) document.querySelector(".leaf mark")?.scrollIntoView({ block: "nearest" });

// Parts marked data-live follow the archive, unless the reader is busy in them.
async function refresh() {
  const response = await fetch(location.href, { headers: { "X-Live": "1" } });
  if (!response.ok || response.redirected) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const update = fresh.getElementById(part.id);
    const selecting = !getSelection().isCollapsed && part.contains(getSelection().anchorNode);
    if (!update || selecting || part.contains(document.activeElement)) continue;
    if (update.innerHTML !== part.innerHTML) part.replaceChildren(...update.childNodes);
  }
}

async function follow() {
  if (!document.hidden) await refresh().catch(() => {});
  setTimeout(follow, 2000);
}

if (document.querySelector("main [data-live]")) setTimeout(follow, 2000);
