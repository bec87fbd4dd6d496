// The frame source of an explorer on the site: the chunk files that chunks.py writes.

import { decodeBatch } from "../../widgets/static/frame-cache.js";

const MAX_PREFETCH_REQUESTS = 4; // A browser opens six connections, so two stay free.
const MAX_URGENT_REQUESTS = 6;
// A chunk holds frames that were not asked for. Without these limits, which count from the last
// change of a control, prefetching could overflow the view's cache and start again without end.
const MAX_PREFETCH_BYTES = 400e3;
const MAX_PREFETCH_CHARACTERS = 6e6;
const RETRY_DELAY_MS = 2000;

function decodeBase64Batch(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return decodeBatch(bytes);
}

// A script element can load from file://, where fetch cannot.
function loadChunk(url) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url });
    script.onload = script.onerror = () => {
      script.remove();
      if (script.batch) resolve(script.batch);
      else reject(new Error(`Cannot load ${url}`));
    };
    document.head.append(script);
  });
}

export class ChunkSource {
  view; // set by the caller
  #pendingNames = new Set();
  #prefetched = { bytes: 0, characters: 0 };
  #hasFailed = false;

  constructor(config) {
    this.config = config;
    this.opening = decodeBase64Batch(config.openingBatch);
  }

  // Gives the view the opening frame, with the definitions that the chunks leave out.
  async reset() {
    this.view.addBatch(await this.opening);
  }

  renewPrefetchBudget() {
    this.#prefetched = { bytes: 0, characters: 0 };
  }

  getStallMessage() {
    return this.#hasFailed
      ? "This picture did not load. Check your connection, or reload the page."
      : "Loading…";
  }

  requestFrames(keys, isUrgent) {
    const { bytes, characters } = this.#prefetched;
    const canPrefetch = bytes < MAX_PREFETCH_BYTES && characters < MAX_PREFETCH_CHARACTERS;
    if (isUrgent && this.#pendingNames.size < MAX_URGENT_REQUESTS) this.#requestChunk(keys[0]);
    for (const key of canPrefetch && !this.#hasFailed ? keys : []) {
      if (this.#pendingNames.size >= MAX_PREFETCH_REQUESTS) break;
      this.#requestChunk(key);
    }
  }

  // The same rule as get_chunk_name in chunks.py. The opening frame has no chunk.
  #getChunkName(key) {
    const { spec, trackLength, blockShape } = this.config;
    const indices = JSON.parse(key);
    const positions = indices.map((index, axis) => spec.controls[axis].options.indexOf(index));
    const moved = [...indices.keys()].filter((axis) => indices[axis] !== spec.initialIndices[axis]);
    if (moved.length === 0) return null;
    if (moved.length === 1) return `track-${moved[0]}-${Math.floor(positions[moved[0]] / trackLength)}`;
    return `block-${positions.map((position, axis) => Math.floor(position / blockShape[axis])).join("-")}`;
  }

  async #requestChunk(key) {
    const name = this.#getChunkName(key);
    if (!name || this.#pendingNames.has(name)) return;
    this.#pendingNames.add(name);
    let batch = { characterCount: 0 };
    try {
      const text = await loadChunk(`${this.config.chunkDirectory}/${name}.js`);
      [batch] = await Promise.all([decodeBase64Batch(text), this.opening]);
      this.#prefetched.bytes += text.length;
      this.#prefetched.characters += batch.characterCount;
      this.#hasFailed = false;
    } catch {
      this.#hasFailed = true;
      await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY_MS));
    }
    this.#pendingNames.delete(name);
    this.view.addBatch(batch); // The view then asks for what it still lacks.
  }
}
