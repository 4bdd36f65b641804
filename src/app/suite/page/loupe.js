// The pixels under the pointer, enlarged, and their values.

const LOUPE_PIXELS = 9, LOUPE_SCALE = 9, LOUPE_KINDS = ["expected", "actual"], AS_STORED = { scale: "levels", low: 0, high: 1 };
const loupe = { pictures: new WeakMap(), shown: null }; // by their promises; null until decoded

const indexIn = ({ width, height }, x, y) => (x < 0 || y < 0 || x >= width || y >= height ? -1 : (y * width + x) * 4);

function decodedPicture(kind) {
  const promise = frameSet.files[kind] && valuesOf(frameSet.files[kind]);
  if (promise && !loupe.pictures.has(promise)) {
    loupe.pictures.set(promise, null);
    promise.then((picture) => {
      loupe.pictures.set(promise, picture);
      drawLoupe();
    });
  }
  return loupe.pictures.get(promise);
}

function enlarge(picture, [x, y]) {
  const side = LOUPE_PIXELS * LOUPE_SCALE, half = (LOUPE_PIXELS - 1) / 2, colour = new Uint8ClampedArray(4);
  const canvas = make("canvas", { width: side, height: side }), pen = canvas.getContext("2d");
  for (let i = 0; i < LOUPE_PIXELS ** 2; i++) {
    const column = i % LOUPE_PIXELS, row = Math.floor(i / LOUPE_PIXELS), at = indexIn(picture, x + column - half, y + row - half);
    if (at < 0) continue;
    showPixel(picture, at, frameSet.range ?? AS_STORED, colour, 0);
    pen.fillStyle = `rgba(${colour.slice(0, 3)},${colour[3] / 255})`;
    pen.fillRect(column * LOUPE_SCALE, row * LOUPE_SCALE, LOUPE_SCALE, LOUPE_SCALE);
  }
  pen.strokeStyle = "#e6141e";
  pen.strokeRect(half * LOUPE_SCALE - 0.5, half * LOUPE_SCALE - 0.5, LOUPE_SCALE + 1, LOUPE_SCALE + 1);
  return canvas;
}

// Levels are given in the most bits that either side has; beside floats, as floats.
function readPixel(picture, at, pictures) {
  const index = indexIn(picture, ...at), { values, full } = picture, most = Math.max(...pictures.map((other) => other.full ?? Infinity));
  return index < 0 ? null : [...values.subarray(index, index + 4)].map((value, c) => (most < Infinity ? String(value * most / full)
    : formatFloat(onScale(value, full, c < 3 ? frameSet.range.scale : "levels"))));
}

function noteOnScale(kinds, pictures) {
  if (pictures.length < 2 || pictures[0].full === pictures[1].full) return "";
  const fewer = Number((pictures[1].full ?? Infinity) < (pictures[0].full ?? Infinity));
  return `${kindLabel(kinds[fewer])} has ${Math.log2(pictures[fewer].full + 1)} bits, given ${
    pictures[1 - fewer].full ? "in 16" : frameSet.range.scale === "light" ? "as linear light" : "as numbers"}`;
}

function drawLoupe() {
  const hasPixels = Boolean(frameSet.script), step = frameSet.frame?.step ?? 1;
  const at = hasPixels && pointedPixel()?.map((side) => Math.floor(side / step));
  $("loupe").hidden = !hasPixels;
  const kinds = LOUPE_KINDS.filter((kind) => at && decodedPicture(kind)), pictures = kinds.map(decodedPicture);
  const pixels = pictures.map((picture) => readPixel(picture, at, pictures));
  const shown = JSON.stringify([state.test?.name, at, pixels, frameSet.frame?.frame, frameSet.range]);
  if (shown === loupe.shown) return;
  loupe.shown = shown;
  if (!pixels.some(Boolean)) return $("loupe").replaceChildren("Point at a picture, or tap it, to see its pixels and their values.");
  const row = (tag, label, cells) => make("tr", {}, make("th", {}, label), ...cells.map(([text, className = ""]) => make(tag, { className }, text)));
  const differs = (c) => pixels.length === 2 && pixels[0]?.[c] !== pixels[1]?.[c];
  $("loupe").replaceChildren(...pictures.map((picture) => enlarge(picture, at)), make("table", {},
    make("caption", {}, noteOnScale(kinds, pictures)),
    row("th", at.map((side) => side * step).join(","), [..."RGBA"].map((letter) => [letter])),
    ...kinds.map((kind, i) => row("td", kindLabel(kind), [0, 1, 2, 3].map((c) => [pixels[i]?.[c] ?? "–", differs(c) ? "differs" : ""])))));
}
