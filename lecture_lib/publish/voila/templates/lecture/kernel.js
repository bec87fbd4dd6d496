// The part of the presenter that depends on Voilà: the kernel's lifetime, and rendering outputs.
/* exported shutDownKernelOnExit, waitForOutputs, removeStills */

const RENDER_TIMEOUT_MS = 30_000; // a widget that has not rendered by then leaves its stills
const LIVE_CONTAINER = '[class*="ll-stills-"]'; // see publish_live_output in widgets/host.py

window.voila_heartbeat = () => {}; // Voilà streams calls to this while a slow cell runs.

// Voilà's own handler is not installed until every cell has run, and it gets status 403 because
// nothing on this route sets the XSRF cookie. It also fires on a link that starts a download.
function shutDownKernelOnExit(baseUrl, kernelId) {
  const getXsrfToken = () => document.cookie.match(/\b_xsrf=([^;]*)/)?.[1];
  if (!getXsrfToken()) {
    const token = crypto.getRandomValues(new Uint8Array(16));
    const hex = Array.from(token, (byte) => byte.toString(16).padStart(2, "0")).join("");
    document.cookie = `_xsrf=${hex}; path=${baseUrl}; samesite=lax`;
  }
  addEventListener("beforeunload", (event) => event.stopImmediatePropagation());
  addEventListener("pagehide", () => {
    const body = new URLSearchParams({ _xsrf: getXsrfToken() });
    navigator.sendBeacon(`${baseUrl}voila/api/shutdown/${kernelId}`, body);
  });
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

async function waitForOutputs() {
  const pending = [
    'script[type*="cell-output"]',
    ".live:not(:has(.lm-Widget *))",
    '.live [class="lm-Widget"]:empty', // an anywidget whose module is still loading
    `${LIVE_CONTAINER}:not(:has(:not(.lm-Widget, style)))`,
    ".ll-explorer:not([data-state])",
  ].join();
  const isRendered = () =>
    document.getElementById("MJX-CHTML-styles") && !document.querySelector(`#stage :is(${pending})`);
  document.getElementById("progress").textContent = "Drawing the pages…";
  const deadline = Date.now() + RENDER_TIMEOUT_MS;
  while (!isRendered() && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

// A live widget is followed by the outputs that a saved notebook shows instead of it.
function removeStills() {
  for (const output of document.querySelectorAll("#stage > .live")) {
    const container = output.querySelector(`${LIVE_CONTAINER}:has(:not(.lm-Widget, style))`);
    const stillCount = Number(container?.className.match(/ll-stills-(\d+)/)[1] ?? 0);
    for (let index = 0; index < stillCount; index++) output.nextElementSibling.remove();
    output.classList.toggle("explorer", output.matches(":has(.ll-explorer)"));
  }
}
