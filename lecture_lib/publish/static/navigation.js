// The theme button, the section list, and keyboard access to whatever scrolls sideways.

import { saveItem } from "./storage.js";

export function mountThemeButton(button) {
  const { dataset } = document.documentElement;
  button.setAttribute("aria-pressed", dataset.theme === "dark");
  button.addEventListener("click", () => {
    dataset.theme = dataset.theme === "dark" ? "light" : "dark";
    button.setAttribute("aria-pressed", dataset.theme === "dark");
    saveItem("theme", dataset.theme);
  });
}

// Mark the link of the section being read, and close the phone's menu when a link is followed.
export function mountContents(contents) {
  const links = [...contents.querySelectorAll(".sections a")];
  const headings = links.map((link) => document.getElementById(decodeURIComponent(link.hash.slice(1))));
  let currentLink;
  function markCurrentSection() {
    const index = headings.findLastIndex((heading) => heading.getBoundingClientRect().top < innerHeight / 3);
    if (links[index] === currentLink) return;
    currentLink?.removeAttribute("aria-current");
    currentLink = links[index];
    currentLink?.setAttribute("aria-current", "location");
  }
  addEventListener("scroll", markCurrentSection, { passive: true });
  contents.addEventListener("click", ({ target }) => target.closest("a") && contents.hidePopover?.());
}

export const overflowObserver = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});
