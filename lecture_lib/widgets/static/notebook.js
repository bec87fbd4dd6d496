// Joins an explorer's view to its anywidget model (see view.py).

import { ExplorerView } from "./explorer.js";
import { decodeBatch } from "./frame-cache.js";
import { KernelSource } from "./kernel-source.js";

const SYNC_DELAY_MS = 60; // of rest, before Python hears of new indices
const STILL_DELAY_MS = 500; // of rest, before the kernel draws the picture that a save keeps

export async function render({ model, el }) {
  const openingBatch = await decodeBatch(model.get("assets").batch);
  const source = new KernelSource(model);
  const view = new ExplorerView(el, model.get("spec"), source, model.get("indices"));
  view.addBatch(openingBatch);
  if (model.get("cache_version")) view.clearCache();

  let timer;
  let isStillDue = false;
  function requestStill() {
    // The kernel draws a still only of a frame that it has finished, so it cannot hang twice.
    isStillDue = view.root.dataset.state !== "current";
    if (!isStillDue && !view.root.classList.contains("ll-failed")) source.send({ still: true });
  }
  function syncIndices() {
    timer = setTimeout(requestStill, STILL_DELAY_MS);
    model.set("indices", view.indices);
    model.save_changes();
  }
  source.onBatch = (batch, frameMs) => {
    view.addBatch(batch, frameMs);
    if (isStillDue) requestStill();
  };
  view.onChange = () => {
    isStillDue = false;
    clearTimeout(timer);
    if (!view.isDragging) timer = setTimeout(syncIndices, SYNC_DELAY_MS);
  };
  model.on("change:indices", () => view.setIndices(model.get("indices")));
  model.on("change:cache_version", () => {
    view.clearCache();
    isStillDue = true;
  });

  return () => {
    clearTimeout(timer);
    source.destroy();
    view.destroy();
  };
}
