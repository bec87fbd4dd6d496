// The anywidget module of every ScriptView. It loads the view's script, checks that the kernel can
// be heard (see attach_view in host.py), and hides the stills that follow the output.

// A page never frees a module, and JupyterLab keeps a closed widget's state while its kernel lives.
// So all views share one copy of their script, and each drops its assets when it is closed.
const modules = (globalThis[Symbol.for("lecture_lib")] ??= new Map());

const OUTPUT_SELECTOR = ".jp-OutputArea-child, .output_area, .output_container, .display_data";
const PING_INTERVAL_MS = 500;

function pingUntilAnswered(model, element, signal) {
  const token = 1 + Math.random();
  const pinging = new AbortController();
  let timer, interval;
  function sendPing() {
    timer = setTimeout(sendPing, (interval *= 1.2));
    try {
      model.send({ ping: token });
    } catch {
      pinging.abort(); // The kernel is gone.
    }
  }
  function restartPings() {
    clearTimeout(timer);
    interval = PING_INTERVAL_MS;
    sendPing();
  }
  pinging.signal.onabort = () => clearTimeout(timer);
  signal.addEventListener("abort", () => pinging.abort());
  model.on("msg:custom", ({ pong }) => pong === token && pinging.abort());
  element.addEventListener("pointerenter", restartPings, { signal: pinging.signal });
  restartPings();
}

// The element is not yet in the document when it is rendered, so this waits for its first layout.
function hideStills(element, signal) {
  const observer = new ResizeObserver(() => {
    const container = element.closest('[class*="ll-stills-"]');
    const output = container?.closest(OUTPUT_SELECTOR);
    if (!output) return;
    observer.disconnect();
    const count = Number(container.className.match(/ll-stills-(\d+)/)[1]);
    const style = element.appendChild(document.createElement("style"));
    const selectors = Array.from({ length: count }, (_, i) => " + *".repeat(i + 1));
    const className = `ll-live-${Math.random().toString(36).slice(2)}`;
    style.textContent = `${selectors.map((s) => `.${className}${s}`)} { display: none !important }`;
    output.classList.add(className);
  });
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

export default {
  initialize({ model }) {
    const assets = model.get("assets");
    return () => Object.keys(assets).forEach((name) => delete assets[name]);
  },
  async render({ model, el }) {
    const { script } = model.get("assets");
    if (!modules.has(script)) {
      const file = new Blob([script, "\nexport { render };"], { type: "text/javascript" });
      modules.set(script, import(URL.createObjectURL(file)));
    }
    const cleanUp = await (await modules.get(script)).render({ model, el });
    const lifetime = new AbortController();
    pingUntilAnswered(model, el, lifetime.signal);
    hideStills(el, lifetime.signal);
    return () => {
      lifetime.abort();
      cleanUp?.();
    };
  },
};
