// Keeps plain keys inside an element from the notebook. Ctrl+S and Shift+Enter still reach Jupyter.

const ISOLATED_CLASS = "ll-isolates-keys";

function isShortcut({ ctrlKey, metaKey, altKey, shiftKey, key }) {
  return ctrlKey || metaKey || altKey || (shiftKey && key === "Enter");
}

// Notebook 7 takes keys as they go down from the document, unless their target has this attribute.
function suppressNotebookCommands(event) {
  if (!event.target.closest?.(`.${ISOLATED_CLASS}`)) return;
  event.target.toggleAttribute("data-lm-suppress-shortcuts", !isShortcut(event));
}

export function isolateKeys(element) {
  element.classList.add(ISOLATED_CLASS);
  window.addEventListener("keydown", suppressNotebookCommands, true); // has no effect a second time
  element.addEventListener("keydown", (event) => isShortcut(event) || event.stopPropagation());
}
