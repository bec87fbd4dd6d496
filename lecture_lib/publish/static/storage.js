// localStorage, where the browser allows it. Without it the page works and remembers nothing.

export function loadItem(key) {
  try {
    return localStorage.getItem(`lecture:${key}`);
  } catch {
    return null;
  }
}

export function saveItem(key, value) {
  try {
    localStorage.setItem(`lecture:${key}`, value);
  } catch {
    // Storage is blocked or full.
  }
}
