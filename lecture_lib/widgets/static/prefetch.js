// Orders the settings that are worth prefetching. A control's `options` are the indices it offers.

const NEIGHBOR_COUNT = 4; // on each side, ahead of the rest of the track
const MAX_TRACK_OPTIONS = 512;

// The numbers below `count`, coarse to fine, so that any prefix covers the whole track.
function orderCoarseToFine(count) {
  const order = new Set([0, count - 1]);
  for (let step = 2 ** Math.ceil(Math.log2(count)); step >= 1; step /= 2) {
    for (let i = 0; i < count && order.size < MAX_TRACK_OPTIONS; i += step) order.add(i);
  }
  return [...order];
}

function listNeighbors({ kind, options }, index, reach, direction = 1) {
  const current = options.indexOf(index);
  if (kind === "seed") return [options[(current + 1) % options.length]];
  const offsets = Array.from({ length: reach }, (_, i) => (i + 1) * direction);
  const neighbors = offsets.flatMap((offset) => [current + offset, current - offset]);
  return neighbors.map((i) => options[i]).filter((option) => option !== undefined);
}

function listTrack({ kind, options }) {
  return kind === "slider" ? orderCoarseToFine(options.length).map((i) => options[i]) : [];
}

function interleave(lists) {
  const length = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length }, (_, i) => lists.flatMap((list) => list.slice(i, i + 1))).flat();
}

// `focus` is what the reader is using: the `control` of that number, moving in `direction`, or the
// `preset` with those indices.
export function planPrefetch(controls, indices, focus) {
  const vary = (number, options) => options.map((option) => indices.with(number, option));
  // Another choice usually means another background, which is slow, so it waits to be pointed at.
  const steps = controls.flatMap((control, number) =>
    control.kind === "choice" ? [] : vary(number, listNeighbors(control, indices[number], 1)),
  );
  const control = controls[focus.control];
  if (!control) {
    const tracks = controls.map((each, number) => vary(number, listTrack(each)));
    return [...(focus.preset ? [focus.preset] : []), ...steps, ...interleave(tracks)];
  }
  const index = indices[focus.control];
  const isAhead = (option) => (option - index) * focus.direction > 0;
  const track = listTrack(control);
  if (focus.isDragging) {
    return vary(focus.control, [...track.filter(isAhead), ...track.filter((o) => !isAhead(o))]);
  }
  const neighbors = listNeighbors(control, index, NEIGHBOR_COUNT, focus.direction);
  return [...vary(focus.control, [...neighbors, ...track]), ...steps];
}
