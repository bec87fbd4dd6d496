// Where each part of a figure goes on the page. A viewport maps the figure's pixels, with y upwards,
// to CSS pixels. On a narrow page the legend wraps and the panels stack, so that text stays legible.

const STACKING_WIDTH = 520; // CSS pixels
const PLOT_SCALE = 0.8; // of a stacked plot and its text, relative to their size on a wide page
const AXES_MARGINS = { left: 64, right: 24 }; // at their size on a wide page
const TEXT_MARGINS = { left: 18, right: 24 }; // around the origin of a text
export const UNITS_PER_PIXEL = 4; // of a display list

function makeViewport(layer, scale, source, left, top) {
  return {
    layer,
    scale,
    mapX: (x) => left + (x - source.left) * scale,
    mapY: (y) => top + (source.top - y) * scale,
  };
}

function wrapLegend(entries, width, scale) {
  const gap = 12;
  const viewports = [];
  let [x, y, rowHeight] = [gap / 2, 5, 0];
  for (const [left, bottom, right, top] of entries) {
    const size = [(right - left) * scale, (top - bottom) * scale];
    if (x > gap && x + size[0] > width - 3) [x, y] = [gap / 2, y + rowHeight + 4];
    const clip = [x - 3, y - 2, size[0] + 6, size[1] + 4];
    viewports.push({ ...makeViewport(-1, scale, { left, top }, x, y), clip });
    [x, rowHeight] = [x + size[0] + gap, Math.max(rowHeight, size[1])];
  }
  return { viewports, height: entries.length ? y + rowHeight : 0 };
}

// Returns the horizontal range of a panel with its labels and any colour bar.
function measurePanel(index, [axesLeft, , axesRight], { layers, width, density }) {
  const origins = layers
    .flatMap(([layer, operations]) => (layer === index ? operations : []))
    .filter(([kind, clip]) => kind === "text" && !clip)
    .map(([, , , , x]) => x / UNITS_PER_PIXEL);
  const left = Math.min(axesLeft - AXES_MARGINS.left * density, Math.min(...origins) - TEXT_MARGINS.left * density);
  const right = Math.max(axesRight + AXES_MARGINS.right * density, Math.max(...origins) + TEXT_MARGINS.right * density);
  return [Math.max(0, left), Math.min(width, right)];
}

// A plot keeps the size of its text and margins, and its x axis is fitted to the `width` that is
// left. Any other drawing is scaled as a whole.
function placePanel(index, panel, figure, width, y) {
  const [axesLeft, , axesRight, , isCompressible] = panel;
  const [left, right] = measurePanel(index, panel, figure);
  const source = { left, top: figure.top };
  if (!isCompressible) {
    const scale = Math.min(width / (right - left), 1 / figure.density);
    return makeViewport(index, scale, source, (width - (right - left) * scale) / 2, y);
  }
  const viewport = makeViewport(index, PLOT_SCALE / figure.density, source, 0, y);
  const excess = viewport.mapX(right) - width;
  const getFraction = (x) => Math.min(Math.max((x - axesLeft) / (axesRight - axesLeft), 0), 1);
  return { ...viewport, mapX: (x) => viewport.mapX(x) - excess * getFraction(x) };
}

// Returns the viewports for a background that is `width` CSS pixels wide, and their total height.
export function layOutViewports({ size, panels, legend, layers }, nominalWidth, width) {
  if (!panels || width >= STACKING_WIDTH) {
    const scale = width / size[0];
    const viewports = [makeViewport(null, scale, { left: 0, top: size[1] }, 0, 0)];
    return { viewports, height: size[1] * scale };
  }
  const density = size[0] / nominalWidth;
  const top = Math.min(size[1], ...legend.map((entry) => entry[1]));
  const layout = wrapLegend(legend, width, PLOT_SCALE / density);
  const figure = { layers, width: size[0], top, density };
  for (const [index, panel] of panels.entries()) {
    const viewport = placePanel(index, panel, figure, width, layout.height);
    layout.viewports.push(viewport);
    layout.height = viewport.mapY(0);
  }
  return layout;
}
