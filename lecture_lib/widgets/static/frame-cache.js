// Decodes batches (see batches.py), and caches their frames and definitions.

export const MAX_CACHE_CHARACTERS = 16e6; // of JSON, for one explorer

export async function decodeBatch(bytes) {
  const stream = new DecompressionStream("deflate");
  const writer = stream.writable.getWriter();
  writer.write(bytes);
  writer.close();
  const reader = stream.readable.getReader();
  const decoder = new TextDecoder();
  let text = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    text += decoder.decode(chunk.value, { stream: true });
  }
  return { ...JSON.parse(text), characterCount: text.length };
}

export class FrameCache {
  frames = new Map();
  definitions = new Map();
  characterCount = 0;

  addBatch({ frames = {}, definitions = {}, characterCount }) {
    for (const [key, value] of Object.entries(definitions)) {
      if (!this.definitions.has(key)) this.definitions.set(key, value);
    }
    for (const [key, value] of Object.entries(frames)) this.frames.set(key, value);
    this.characterCount += characterCount;
  }

  // The number of frames of the average size that fill a quarter of the cache.
  getPrefetchLimit() {
    return (MAX_CACHE_CHARACTERS / 4 / (this.characterCount || 1)) * (this.frames.size || 1);
  }
}
