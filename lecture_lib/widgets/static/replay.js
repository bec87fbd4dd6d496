// Draws a display list (see recorder.py) on a canvas, in device pixels.

import { layOutViewports, UNITS_PER_PIXEL } from "./viewports.js";

const MARKER_PRECISION = 8;
const MAX_AUTO_SNAP_VERTICES = 1024; // as in Agg

const outlinePaths = new WeakMap();
const decodedImages = new WeakMap();

function decodePoints(deltas, mapX, mapY) {
  const points = new Float64Array(deltas.length);
  for (let i = 0, x = 0, y = 0; i < deltas.length; i += 2) {
    points[i] = mapX((x += deltas[i]));
    points[i + 1] = mapY((y += deltas[i + 1]));
  }
  return points;
}

function buildPath([commands, deltas], mapX, mapY) {
  const p = decodePoints(deltas, mapX, mapY);
  const path = new Path2D();
  for (let c = 0, i = 0; c < commands.length; c++) {
    const command = commands[c];
    if (command === "L") path.lineTo(p[i++], p[i++]);
    else if (command === "M") path.moveTo(p[i++], p[i++]);
    else if (command === "Z") path.closePath();
    else if (command === "Q") {
      path.quadraticCurveTo(p[i++], p[i++], p[i++], p[i++]);
      c += 1;
    } else {
      path.bezierCurveTo(p[i++], p[i++], p[i++], p[i++], p[i++], p[i++]);
      c += 2;
    }
  }
  return path;
}

function isRectilinear([commands, deltas]) {
  if (commands.length > MAX_AUTO_SNAP_VERTICES || /[QC]/.test(commands)) return false;
  const drawn = [...commands.replaceAll("Z", "")];
  return drawn.every((command, i) => command === "M" || !deltas[2 * i] || !deltas[2 * i + 1]);
}

// Sets the style. Returns `paint(path)`, and `snap(x)`, which aligns `shape` to device pixels.
function applyStyle(context, style, shape, scale) {
  const [fill, stroke, lineCap, lineJoin, snapMode, isAntialiased, ...lengths] = style;
  const [lineWidth, lineDashOffset, ...dashes] = lengths.map((length) => length * scale);
  // Filled shapes that adjoin without antialiasing, as contours do, would show seams on a canvas.
  const hidesSeams = !stroke && !isAntialiased && fill?.endsWith("ff");
  if (fill) context.fillStyle = fill;
  if (stroke || hidesSeams) {
    Object.assign(context, { lineCap, lineJoin, lineDashOffset, strokeStyle: stroke ?? fill });
    context.lineWidth = stroke ? lineWidth : 1;
    context.miterLimit = Math.max(lineWidth, 1.5);
    context.setLineDash(stroke ? dashes : []);
  }
  const isSnapped = snapMode ?? isRectilinear(shape);
  const offset = stroke && Math.round(lineWidth) % 2 ? 0.5 : 0;
  return {
    isSnapped,
    snap: isSnapped ? (x) => Math.round(x) + offset : (x) => x,
    paint(path) {
      if (fill) context.fill(path);
      if (stroke || hidesSeams) context.stroke(path);
    },
  };
}

const painters = {
  path({ context, mapX, mapY, scale }, [, , style, shape]) {
    const { snap, paint } = applyStyle(context, style, shape, scale);
    paint(buildPath(shape, (x) => snap(mapX(x)), (y) => snap(mapY(y))));
  },
  markers({ context, mapX, mapY, scale }, [, , style, shape, deltas]) {
    const { isSnapped, snap, paint } = applyStyle(context, style, shape, scale);
    const size = scale / MARKER_PRECISION;
    const marker = buildPath(shape, (x) => snap(x * size), (y) => snap(-y * size));
    const points = decodePoints(deltas, mapX, mapY).map((x) => (isSnapped ? Math.round(x) : x));
    for (let i = 0; i < points.length; i += 2) {
      context.setTransform(1, 0, 0, 1, points[i], points[i + 1]);
      paint(marker);
    }
    context.resetTransform();
  },
  text({ context, mapX, mapY, scale, definitions }, [, , color, key, x, y, angle, size, anchor]) {
    const outline = definitions.get(key);
    if (!outlinePaths.has(outline)) outlinePaths.set(outline, buildPath(outline, Number, Number));
    const radians = (angle * Math.PI) / 180;
    const [cos, sin] = [Math.cos(radians) * size * scale, Math.sin(radians) * size * scale];
    context.setTransform(cos, -sin, -sin, -cos, mapX(anchor) + (x - anchor) * scale, mapY(y));
    context.fillStyle = color ?? "transparent";
    context.fill(outlinePaths.get(outline));
    context.resetTransform();
  },
  image({ context, mapX, mapY }, operation) {
    const [, , , x, y, width, height] = operation;
    const [left, top] = [mapX(x), mapY(y + height)];
    const size = [mapX(x + width) - left, mapY(y) - top];
    context.drawImage(decodedImages.get(operation), left, top, ...size);
  },
};

function applyClip({ context, mapX, mapY }, [[left, bottom, right, top], shape]) {
  const [x, y] = [Math.round(mapX(left)), Math.round(mapY(top))];
  context.beginPath();
  context.rect(x, y, Math.round(mapX(right)) - x, Math.round(mapY(bottom)) - y);
  context.clip();
  if (shape) context.clip(buildPath(shape, mapX, mapY));
}

function replayViewport(context, viewport, density, layers, definitions) {
  const target = {
    context,
    definitions,
    scale: (viewport.scale * density) / UNITS_PER_PIXEL,
    mapX: (x) => viewport.mapX(x / UNITS_PER_PIXEL) * density,
    mapY: (y) => viewport.mapY(y / UNITS_PER_PIXEL) * density,
  };
  context.save();
  if (viewport.clip) {
    context.beginPath();
    context.rect(...viewport.clip.map((length) => length * density));
    context.clip();
  }
  for (const [layer, operations] of layers) {
    if (viewport.layer !== null && viewport.layer !== layer) continue;
    for (const operation of operations) {
      const [kind, clip] = operation;
      if (clip) {
        context.save();
        applyClip(target, clip);
      }
      painters[kind](target, operation);
      if (clip) context.restore();
    }
  }
  context.restore();
}

function listLayers(frame, definitions) {
  return frame.background ? [...definitions.get(frame.background).layers, ...frame.layers] : [];
}

// Returns a promise if the frame has images that must be decoded before `replayFrame`.
export function decodeImages(frame, definitions) {
  const pending = listLayers(frame, definitions).flatMap(([, operations]) =>
    operations.filter((operation) => operation[0] === "image" && !decodedImages.has(operation)),
  );
  if (!pending.length) return undefined;
  const decodeImage = async (operation) => {
    const image = Object.assign(new Image(), { src: operation[2] });
    await new Promise((resolve) => (image.onload = image.onerror = resolve));
    decodedImages.set(operation, image);
  };
  return Promise.all(pending.map(decodeImage));
}

// Draws the frame `width` CSS pixels wide, and resizes the canvas to fit. An error frame is blank.
export function replayFrame(canvas, frame, definitions, nominalWidth, width) {
  const context = canvas.getContext("2d");
  const background = definitions.get(frame.background);
  const layout = background && layOutViewports(background, nominalWidth, width);
  const pixelWidth = Math.round(width * devicePixelRatio);
  const density = pixelWidth / width;
  const pixelHeight = layout ? Math.round(layout.height * density) : canvas.height;
  if (layout && (canvas.width !== pixelWidth || canvas.height !== pixelHeight)) {
    Object.assign(canvas, { width: pixelWidth, height: pixelHeight });
  }
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  const layers = listLayers(frame, definitions);
  for (const viewport of layout?.viewports ?? []) {
    replayViewport(context, viewport, density, layers, definitions);
  }
}
