// Inlined in each page's head, so that the theme is set before the first paint.
document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
try {
  document.documentElement.dataset.theme = localStorage["lecture:theme"] ?? document.documentElement.dataset.theme;
} catch {
  // Storage is blocked, as in some frames.
}
