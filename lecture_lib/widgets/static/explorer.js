// The view of an explorer, for a notebook and for a static page. All drawing is done in Python.
//
// It takes its frames from a `source` with these members:
//   requestFrames(keys, isUrgent)  The missing frames, best first, which replace those asked for
//                                  before. If `isUrgent`, the reader is waiting for the first.
//                                  The source answers by calling `addBatch` on the view.
//   getStallMessage()              What to tell the reader when a frame is late.
//   reset()                        The view has emptied its cache, definitions included.
//   exportFrame(indices, format)   Optional: a promise of a PNG, SVG or PDF file.
// A control in the spec may have `options`, the sorted indices for which the source has frames.

import { addButton, addControlRow, addElement } from "./controls.js";
import { FrameCache, MAX_CACHE_CHARACTERS } from "./frame-cache.js";
import { isolateKeys } from "./keyboard.js";
import { planPrefetch } from "./prefetch.js";
import { FramePresenter } from "./presenter.js";

const PLAY_INTERVAL_MS = 160;
const HOVER_DELAY_MS = 30; // a pointer that only crosses a control starts no prefetching
const PREFETCH_BUDGET_MS = { visible: 1500, inUse: 5000 }; // of drawing, for one plan
const MAX_PREFETCH_FRAME_MS = 250; // slower frames are not prefetched, since cells would wait

export class ExplorerView {
  // Called after each change of `indices`, and when a drag ends.
  onChange = () => {};
  #focus = { control: -1, direction: 1, preset: null, isDragging: false };
  #isVisible = false;
  #frameMs = 0;
  #plan = [];
  #timers = {};
  #rows = [];
  #playButton = null;
  #lifetime = new AbortController();

  constructor(parent, spec, source, indices = spec.initialIndices) {
    Object.assign(this, { spec, source, indices });
    this.controls = spec.controls.map((control) => {
      const length = control.kind === "text" ? 0 : control.count;
      return { options: Array.from({ length }, (_, index) => index), ...control };
    });
    const root = addElement(parent, "div", "ll-explorer tex2jax_ignore mathjax_ignore");
    this.root = root;
    root.setAttribute("role", "group");
    root.setAttribute("aria-label", `Explorer: ${spec.name.replaceAll("_", " ")}`);
    isolateKeys(root);
    const panel = addElement(root, "div", "ll-controls");
    const toolbar = addElement(root, "div", "ll-bar");
    this.presenter = new FramePresenter(root, spec, () => source.getStallMessage());
    this.controls.forEach((control, number) => this.#addControl(panel, toolbar, control, number));
    this.#addPresets(toolbar);
    if (source.exportFrame) this.#addExportButtons(toolbar);
    this.#watchUse(panel);
    this.presenter.update(indices);
  }

  get isDragging() {
    return this.#focus.isDragging;
  }

  setIndices(indices) {
    const key = JSON.stringify(indices);
    if (key === JSON.stringify(this.indices)) return;
    const { control } = this.#focus;
    this.#focus.direction = Math.sign(indices[control] - this.indices[control]) || 1;
    indices.forEach((index, i) => index !== this.indices[i] && this.#rows[i]?.show(index));
    this.indices = indices;
    const { frames } = this.presenter.cache;
    if (!frames.get(key)?.background) frames.delete(key); // A frame that failed is drawn again.
    this.presenter.update(indices);
    if (frames.has(key)) this.#setTimer("plan", 0, () => this.#updatePlan());
    else this.#updatePlan();
    this.onChange();
  }

  // Takes a decoded batch, and the time in which the source drew each of its frames.
  addBatch(batch, frameMs = 0) {
    const { cache } = this.presenter;
    if (cache.characterCount > MAX_CACHE_CHARACTERS) return this.clearCache();
    cache.addBatch(batch);
    // One slow frame, such as the first on a new background, does not end the prefetching.
    const isOutlier = frameMs > 2 * this.#frameMs + 5 && frameMs < 4 * MAX_PREFETCH_FRAME_MS;
    this.#frameMs = isOutlier ? 2 * this.#frameMs + 5 : frameMs;
    this.presenter.update();
    return this.#requestFrames();
  }

  clearCache() {
    this.presenter.cache = new FrameCache();
    this.source.reset();
    this.presenter.update();
    this.#updatePlan();
  }

  destroy() {
    this.#lifetime.abort();
    Object.values(this.#timers).forEach(clearTimeout);
    this.presenter.destroy();
    this.root.remove(); // JupyterLab keeps a closed widget's element while the kernel lives.
  }

  #setTimer(name, delayMs, callback) {
    clearTimeout(this.#timers[name]);
    if (!this.#lifetime.signal.aborted) this.#timers[name] = setTimeout(callback, delayMs);
  }

  #isInUse() {
    return this.#focus.control >= 0 || this.#focus.preset !== null;
  }

  #updatePlan() {
    const isActive = this.#isVisible || this.#isInUse();
    const settings = isActive ? planPrefetch(this.controls, this.indices, this.#focus) : [];
    const keys = [this.indices, ...settings].map((indices) => JSON.stringify(indices));
    this.#plan = isActive ? [...new Set(keys)] : [];
    this.#requestFrames();
  }

  #requestFrames() {
    const { cache } = this.presenter;
    const budgetMs = PREFETCH_BUDGET_MS[this.#isInUse() ? "inUse" : "visible"];
    const affordable = this.#frameMs > MAX_PREFETCH_FRAME_MS ? 0 : budgetMs / this.#frameMs;
    const limit = 1 + Math.min(affordable, cache.getPrefetchLimit());
    const missing = this.#plan.slice(0, limit).filter((key) => !cache.frames.has(key));
    this.source.requestFrames(missing, missing[0] === JSON.stringify(this.indices));
  }

  #setIndex(number, index) {
    this.setIndices(this.indices.with(number, index));
  }

  // Prefetching follows the pointer and the keyboard focus.
  #prefetchOnUse(element, control, preset = null) {
    const setFocus = (delayMs) => {
      if (this.#focus.isDragging) return;
      Object.assign(this.#focus, { control, preset });
      this.#setTimer("plan", delayMs, () => this.#updatePlan());
    };
    element.addEventListener("pointerenter", () => setFocus(HOVER_DELAY_MS));
    for (const type of ["focusin", "keydown", "pointerdown"]) {
      element.addEventListener(type, () => setFocus(0));
    }
  }

  #addControl(panel, toolbar, control, number) {
    const { kind, label, options } = control;
    if (kind === "seed") {
      const getNext = () => options[(options.indexOf(this.indices[number]) + 1) % options.length];
      const button = addButton(toolbar, "ll-seed", label, () => this.#setIndex(number, getNext()));
      this.#prefetchOnUse(button, number);
      return;
    }
    const onInput = (index) => {
      this.#pause();
      this.#setIndex(number, index);
    };
    const { row, show } = (this.#rows[number] = addControlRow(panel, control, this.spec, onInput));
    show(this.indices[number]);
    this.#prefetchOnUse(row, number);
    if (control.play) {
      const button = addButton(row, "ll-play", "", () => this.#play(number, button), `Play ${label}`);
      button.setAttribute("aria-pressed", "false");
      button.title = "Play";
    }
  }

  #pause() {
    clearTimeout(this.#timers.play);
    this.#playButton?.setAttribute("aria-pressed", "false");
    this.#playButton = null;
  }

  #play(number, button) {
    const wasPlaying = this.#playButton === button;
    this.#pause();
    if (wasPlaying) return;
    const { options } = this.controls[number];
    this.#playButton = button;
    button.setAttribute("aria-pressed", "true");
    if (this.indices[number] === options.at(-1)) this.#setIndex(number, options[0]);
    const step = () => {
      const next = options[options.indexOf(this.indices[number]) + 1];
      if (next === undefined) return this.#pause();
      if (this.root.dataset.state === "current") this.#setIndex(number, next);
      return this.#setTimer("play", PLAY_INTERVAL_MS, step);
    };
    this.#setTimer("play", PLAY_INTERVAL_MS, step);
  }

  #addPresets(toolbar) {
    const presets = [...this.spec.presets, ["Reset", this.spec.initialIndices]];
    const isTyped = (text, i) => typeof text === "string" && presets.every(([, p]) => p[i] !== text);
    for (const [name, indices] of presets) {
      const className = indices === this.spec.initialIndices ? "ll-reset" : "ll-preset";
      const button = addButton(toolbar, className, name, () => {
        // A preset replaces the text in a box, so typed text gets a button of its own.
        const typed = this.indices;
        if (typed.some(isTyped)) {
          Object.assign(restoreButton, { hidden: false, onclick: () => this.setIndices(typed) });
        }
        this.#pause();
        this.setIndices(indices);
      });
      this.#prefetchOnUse(button, -1, indices);
    }
    const restoreButton = Object.assign(addButton(toolbar, "", "Your text"), { hidden: true });
  }

  #addExportButtons(toolbar) {
    const download = async (format) => {
      try {
        const file = await this.source.exportFrame(this.indices, format);
        const href = URL.createObjectURL(new Blob([file]));
        const name = `${this.spec.name}.${format}`;
        Object.assign(document.createElement("a"), { href, download: name }).click();
        setTimeout(() => URL.revokeObjectURL(href), 1000);
      } catch (error) {
        this.presenter.note.textContent = `Nothing was saved. ${error.message}`;
      }
    };
    const group = addElement(toolbar, "span", "ll-save", { textContent: "Save" });
    for (const name of ["PNG", "SVG", "PDF"]) {
      addButton(group, "ll-export", name, () => download(name.toLowerCase()), `Save as ${name}`);
    }
  }

  #watchUse(panel) {
    const { signal } = this.#lifetime;
    panel.addEventListener("pointerdown", ({ target }) => {
      this.#focus.isDragging = target.type === "range";
    });
    const endDrag = () => {
      if (!this.#focus.isDragging) return;
      this.#focus.isDragging = false;
      this.#setTimer("plan", 0, () => this.#updatePlan());
      this.onChange();
    };
    for (const type of ["pointerup", "pointercancel"]) {
      window.addEventListener(type, endDrag, { capture: true, signal });
    }
    const observer = new IntersectionObserver((entries) => {
      this.#isVisible = entries.at(-1).isIntersecting;
      if (!this.#isVisible) Object.assign(this.#focus, { control: -1, preset: null });
      this.#updatePlan();
    });
    observer.observe(this.root);
    signal.addEventListener("abort", () => observer.disconnect());
  }
}
