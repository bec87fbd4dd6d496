// The frame source of an explorer in a notebook: a stream from the kernel (see streaming.py).

import { decodeBatch } from "./frame-cache.js";

const MAX_REQUEST_KEYS = 96; // enough drawing for three round trips of a slow link
const ACK_BYTES = 16_000; // a third of what the kernel sends before it waits
const FIRST_PROBE_MS = 2000;
const MESSAGES = {
  busy:
    "This picture is not up to date: the kernel is busy. It will catch up when the running cell " +
    "ends, or when you interrupt it. If the kernel was restarted or shut down, run this cell again.",
  lost:
    "This picture is not up to date: the kernel was restarted or shut down. " +
    "To revive the explorer, run this cell again.",
};

export class KernelSource {
  // Called with each decoded batch, and the time in which each of its frames was drawn.
  onBatch = () => {};
  #session;
  #replacedSession = null;
  #lastRequest = { keys: [], isUrgent: false };
  #pendingKeys = [];
  #ack = 0;
  #unacknowledgedBytes = 0;
  #decoding = Promise.resolve();
  #probeTimer;
  #probeMs = FIRST_PROBE_MS;
  #isLost = false;
  #exports = new Map();

  constructor(model) {
    this.model = model;
    this.reset();
    model.on("msg:custom", (message, [buffer] = []) => {
      if (message.session === this.#session) {
        // Batches are added in order, since a later one may use an earlier one's definitions.
        this.#decoding = this.#decoding.then(() =>
          buffer ? this.#receiveBatch(message, buffer) : this.#receiveProbeReply(message),
        );
      } else this.#exports.get(message.id)?.(message, buffer);
    });
  }

  // A new session makes the kernel forget which frames and definitions it has sent.
  reset() {
    this.#replacedSession = this.#session ?? null;
    this.#session = Math.random().toString(36).slice(2);
    this.#pendingKeys = [];
    this.#ack = this.#unacknowledgedBytes = 0;
    clearTimeout(this.#probeTimer);
    this.#probeTimer = undefined;
  }

  requestFrames(missingKeys, isUrgent) {
    const keys = missingKeys.slice(0, MAX_REQUEST_KEYS);
    const wasUrgent = this.#lastRequest.isUrgent && this.#lastRequest.keys[0] === keys[0];
    this.#lastRequest = { keys, isUrgent };
    // Each message makes JupyterLab redraw its status, so the kernel is told only of real changes.
    const pending = new Set(this.#pendingKeys);
    const isCovered = keys.slice(0, MAX_REQUEST_KEYS / 2).every((key) => pending.has(key));
    const isCanceled = pending.size > 0 && keys.length === 0;
    const needsAck = keys.length > 0 && this.#unacknowledgedBytes > ACK_BYTES;
    if (isCovered && !isCanceled && !needsAck && (wasUrgent || !isUrgent)) return;
    this.#pendingKeys = keys;
    this.#unacknowledgedBytes = 0;
    const session = { session: this.#session, replaces: this.#replacedSession, ack: this.#ack };
    this.send({ ...session, keys, urgent: isUrgent });
    this.#scheduleProbe();
  }

  getStallMessage() {
    return MESSAGES[this.#isLost ? "lost" : "busy"];
  }

  exportFrame(indices, format) {
    const id = Math.random();
    return new Promise((resolve, reject) => {
      this.#exports.set(id, ({ error }, file) => {
        this.#exports.delete(id);
        if (error) reject(new Error(error));
        else resolve(file);
      });
      this.send({ export: format, id, indices });
    });
  }

  send(message) {
    try {
      this.model.send(message);
    } catch {
      this.#isLost = true;
    }
  }

  destroy() {
    this.reset();
  }

  async #receiveBatch({ session, number, frameMs }, buffer) {
    const batch = await decodeBatch(buffer);
    if (session !== this.#session) return;
    if (number !== this.#ack + 1) return this.#restart(); // A batch was lost.
    this.#ack = number;
    this.#unacknowledgedBytes += buffer.byteLength;
    this.#pendingKeys = this.#pendingKeys.filter((key) => !(key in batch.frames));
    if (frameMs === null) this.#pendingKeys = []; // An interrupt cancels the request.
    clearTimeout(this.#probeTimer);
    [this.#probeTimer, this.#probeMs] = [undefined, FIRST_PROBE_MS];
    this.onBatch(batch, frameMs ?? Infinity);
    return this.#scheduleProbe();
  }

  // A late batch may be slow or lost. The kernel answers a probe with the number that it has sent.
  #scheduleProbe() {
    if (!this.#pendingKeys.length || this.#isLost) return;
    this.#probeTimer ??= setTimeout(() => {
      [this.#probeTimer, this.#probeMs] = [undefined, 2 * this.#probeMs];
      this.send({ session: this.#session, probe: true });
      this.#scheduleProbe();
    }, this.#probeMs);
  }

  #receiveProbeReply({ session, batchCount }) {
    if (session !== this.#session) return;
    if (batchCount !== this.#ack) this.#restart();
    else this.#repeatRequest();
  }

  #restart() {
    this.reset();
    this.#repeatRequest();
  }

  #repeatRequest() {
    this.#pendingKeys = [];
    this.requestFrames(this.#lastRequest.keys, this.#lastRequest.isUrgent);
  }
}
