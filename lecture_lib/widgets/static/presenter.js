// Shows the frame for the current indices, and says when the picture is out of date.

import { addElement } from "./controls.js";
import { FrameCache } from "./frame-cache.js";
import { decodeImages, replayFrame } from "./replay.js";

const STALL_TIMEOUT_MS = 400; // how long a picture may lag before it is dimmed

export class FramePresenter {
  cache = new FrameCache();
  #indices; // the requested ones
  #shown; // { key, frame, definitions }
  #stallTimer;
  #width = 0;

  constructor(root, spec, getStallMessage) {
    Object.assign(this, { root, spec, getStallMessage });
    const picture = addElement(root, "div", "ll-picture");
    const [width, height] = spec.size;
    this.canvas = addElement(picture, "canvas", "", { width, height });
    this.note = addElement(picture, "p", "ll-note");
    this.readout = addElement(root, "p", "ll-readout");
    this.text = this.readout.appendChild(document.createTextNode(""));
    this.canvas.setAttribute("role", "img");
    this.canvas.setAttribute("aria-label", "Figure");
    for (const element of [this.note, this.readout]) element.setAttribute("role", "status");

    this.observer = new ResizeObserver((entries) => {
      if (entries.some(({ target }) => target === picture)) this.#resize(picture.clientWidth);
      // The readout never shrinks, so the page below it holds still while a slider moves.
      if (this.readout.offsetHeight) {
        requestAnimationFrame(() => (this.readout.style.minHeight = `${this.readout.offsetHeight}px`));
      }
    });
    this.observer.observe(this.readout);
    try {
      this.observer.observe(picture, { box: "device-pixel-content-box" }); // fires on a zoom too
    } catch {
      this.observer.observe(picture);
    }
  }

  // Shows the frame at `indices`, or else the nearest one that a slider has passed on its way there.
  update(indices = this.#indices) {
    this.#indices = indices;
    const { frames, definitions } = this.cache;
    const key = this.#findBestKey();
    const frame = frames.get(key);
    if (frame && frame !== this.#shown?.frame) {
      const decoding = decodeImages(frame, definitions);
      if (decoding) decoding.then(() => this.update());
      else this.#show({ key, frame, definitions });
    }
    const isCurrent = this.#shown && this.#shown.frame === frames.get(JSON.stringify(indices));
    if (isCurrent) this.#setState("current");
    else if (!this.#stallTimer) this.#setState("behind");
  }

  #findBestKey() {
    const key = JSON.stringify(this.#indices);
    if (this.cache.frames.has(key) || !this.#shown) return key;
    const shown = JSON.parse(this.#shown.key);
    const moved = [...shown.keys()].filter((number) => shown[number] !== this.#indices[number]);
    if (moved.length !== 1 || this.spec.controls[moved[0]].kind !== "slider") return key;
    const [from, to] = [this.#indices[moved[0]], shown[moved[0]]];
    for (let index = from; index !== to; index += Math.sign(to - from)) {
      const passedKey = JSON.stringify(shown.with(moved[0], index));
      if (this.cache.frames.get(passedKey)?.background) return passedKey;
    }
    return key;
  }

  #show(shown) {
    this.#shown = shown;
    this.#paint();
    this.root.classList.toggle("ll-failed", !shown.frame.background);
    this.canvas.setAttribute("aria-label", (this.text.data = shown.frame.readout));
    this.root.dataset.shown = shown.key;
    clearTimeout(this.#stallTimer);
    this.#stallTimer = undefined;
  }

  #paint() {
    if (!this.#shown) return;
    const [nominalWidth] = this.spec.size;
    const { frame, definitions } = this.#shown;
    replayFrame(this.canvas, frame, definitions, nominalWidth, this.#width || nominalWidth);
  }

  #resize(width) {
    if (!width || Math.round(width * devicePixelRatio) === this.canvas.width && this.#width) return;
    this.#width = width;
    this.readout.style.minHeight = "";
    // Resizing the canvas inside the observer's callback would be reported as an observer loop.
    requestAnimationFrame(() => this.#paint());
  }

  #setState(state) {
    if (state !== "stalled") {
      clearTimeout(this.#stallTimer);
      const markStalled = () => this.#setState("stalled");
      this.#stallTimer = state === "behind" && setTimeout(markStalled, STALL_TIMEOUT_MS);
    }
    if (this.root.dataset.state === state) return;
    this.root.dataset.state = state;
    const message = state === "stalled" ? this.getStallMessage() : "";
    if (this.note.textContent !== message) this.note.textContent = message;
  }

  destroy() {
    clearTimeout(this.#stallTimer);
    this.observer.disconnect();
    this.#shown = undefined;
    this.cache = new FrameCache();
    this.canvas.width = 0;
  }
}
