// The real values of pictures, and the range in which they are shown. compare/range.h makes the PNG files alike.

const FULL_16 = 65535, PNG_URL = "data:image/png;base64,";
const NOT_FINITE = [["NaN", [255, 0, 255]], ["∞", [0, 255, 255]], ["−∞", [255, 160, 0]]];
const toLinear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
const LIGHT_CURVE = Uint8ClampedArray.from({ length: FULL_16 + 1 }, (_, i) =>
  255 * (i / FULL_16 <= 0.0031308 ? i / FULL_16 * 12.92 : 1.055 * (i / FULL_16) ** (1 / 2.4) - 0.055));

function paeth(left, up, corner) {
  const a = Math.abs(up - corner), b = Math.abs(left - corner), c = Math.abs(left + up - 2 * corner);
  return a <= b && a <= c ? left : b <= c ? up : corner;
}

// `step` is the bytes of a pixel.
function unfilter(row, above, type, step) {
  for (let i = 0; type && i < row.length; i++) {
    const left = i < step ? 0 : row[i - step], up = above[i];
    row[i] += type === 4 ? paeth(left, up, i < step ? 0 : above[i - step]) : type === 1 ? left : type === 2 ? up : (left + up) >> 1;
  }
}

function unpack(row, channels, out) {
  const wide = out.BYTES_PER_ELEMENT === 2;
  for (let at = 0, to = 0; to < out.length; to += 4)
    for (let c = 0; c < channels; c++) out[to + c] = wide ? (row[at++] << 8) | row[at++] : row[at++];
}

function fromBase64(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

// Gives {width, height, full, values}, with four values for each pixel. A canvas keeps colours multiplied by alpha, in 8 bits,
// so it cannot say what a file holds. A report's own PNG files have no palette and are not interlaced.
async function decodePng(base64) {
  const IDAT = 0x49444154, BUSY_MS = 40, asker = frameSet;
  const file = Uint8Array.fromBase64?.(base64) ?? fromBase64(base64), numbers = new DataView(file.buffer), packed = [];
  for (let at = 8; at < file.length; at += numbers.getUint32(at) + 12)
    if (numbers.getUint32(at + 4) === IDAT) packed.push(file.subarray(at + 8, at + 8 + numbers.getUint32(at)));
  const reader = new ReadableStream({ start(queue) {
    packed.forEach((part) => queue.enqueue(part));
    queue.close();
  } }).pipeThrough(new DecompressionStream("deflate")).getReader();
  const width = numbers.getUint32(16), height = numbers.getUint32(20), bytes = file[24] / 8, channels = file[25] === 6 ? 4 : 3;
  const stride = width * bytes * channels + 1, rows = new Uint8Array(stride * (height + 1)), full = 256 ** bytes - 1;
  for (let at = stride, part; (part = (await reader.read()).value); at += part.length) rows.set(part, at);
  const values = new (bytes === 2 ? Uint16Array : Uint8Array)(width * height * 4).fill(full);
  const rowAt = (y) => rows.subarray((y + 1) * stride + 1, (y + 2) * stride);
  // A large picture takes seconds, in which the reader may go on to another test.
  for (let y = 0, since = performance.now(); y < height && asker === frameSet; y++) {
    unfilter(rowAt(y), rowAt(y - 1), rows[(y + 1) * stride], bytes * channels);
    unpack(rowAt(y), channels, values.subarray(y * width * 4, (y + 1) * width * 4));
    if (performance.now() - since > BUSY_MS) since = await new Promise((resume) => setTimeout(() => resume(performance.now())));
  }
  return { width, height, full, values };
}

// Floats come as two files, and have no `full`.
async function decodePicture(files) {
  const [high, low] = await Promise.all(files.map(decodePng));
  if (!low) return high;
  const bits = new Uint32Array(high.values.length);
  for (let i = 0; i < bits.length; i++) bits[i] = (high.values[i] << 16) | low.values[i];
  return { width: high.width, height: high.height, values: new Float32Array(bits.buffer) };
}

// A stored colour on the scale that both sides share.
function onScale(value, full, scale) {
  return !full || scale === "numbers" ? value : scale === "light" ? toLinear(value / full) : value / full;
}

// The fewest digits that tell a float from the next.
function formatFloat(value) {
  if (!Number.isFinite(value)) return NOT_FINITE[Number.isNaN(value) ? 0 : value > 0 ? 1 : 2][0];
  let digits = 1;
  while (digits < 9 && Math.fround(value.toPrecision(digits)) !== Math.fround(value)) digits++;
  const short = Number(value.toPrecision(digits));
  return Math.abs(short) >= 1e9 ? short.toExponential() : String(short);
}

// Writes the colour to show for the pixel at `from` in the values.
function showPixel({ values, full }, from, { scale, low, high }, out, to) {
  const sum = values[from] + values[from + 1] + values[from + 2] + values[from + 3], alpha = values[from + 3];
  if (!Number.isFinite(sum)) {
    out.set(NOT_FINITE[Number.isNaN(sum) ? 0 : sum > 0 ? 1 : 2][1], to);
    out[to + 3] = 255;
    return;
  }
  for (let c = 0; c < 3; c++) {
    const share = clamp((onScale(values[from + c], full, scale) - low) / (high - low), 0, 1);
    out[to + c] = scale === "light" ? LIGHT_CURVE[Math.round(share * FULL_16)] : share * 255;
  }
  // A float's colour counts even where alpha is 0.
  out[to + 3] = 255 * (full ? alpha / full : alpha > 0 ? alpha : Boolean(alpha || values[from] || values[from + 1] || values[from + 2]));
}

function drawInRange(picture, range) {
  const { width, height } = picture, canvas = make("canvas", { width, height }), shown = new ImageData(width, height), out = shown.data;
  for (let at = 0; at < out.length; at += 4) showPixel(picture, at, range, out, at);
  canvas.getContext("2d").putImageData(shown, 0, 0);
  return canvas;
}

const rangeUnit = () => (frameSet.range.scale === "levels" ? FULL_16 : 1);

function setRange(low, high) {
  Object.assign(frameSet.range, { low, high });
  showFrame(frameSet.wanted);
}

function typeRange() {
  const [low, high] = ["low", "high"].map((end) => $(`range-${end}`).valueAsNumber / rangeUnit());
  $("range").classList.toggle("invalid", !(low < high));
  if (low < high) setRange(low, high);
}

function drawRangeTools() {
  const range = frameSet.range;
  $("range").hidden = !range;
  if (!range) return;
  const format = (value) => (range.scale === "levels" ? String(Math.round(value * FULL_16)) : formatFloat(value));
  $("range").classList.remove("invalid");
  for (const end of ["low", "high"]) $(`range-${end}`).value = range.scale === "levels" ? format(range[end]) : Number(range[end].toPrecision(7));
  $("range-all").disabled = !(range.least < range.most);
  $("range-unit").textContent = `0 to ${rangeUnit()}`;
  $("range-note").replaceChildren(range.least === undefined ? "no finite values" : `values from ${format(range.least)} to ${format(range.most)}`,
    ...(range.scale === "levels" ? [] : NOT_FINITE).flatMap(([label, colour]) => [make("i", { style: `background: rgb(${colour})` }), label]));
}

const rangeField = (end, ariaLabel) => make("input", { id: `range-${end}`, type: "number", step: "any", ariaLabel, oninput: typeRange });
const rangeButton = (id, label, title, ends) => make("button", { id, title, onclick() {
  setRange(...ends(frameSet.data.range));
  drawRangeTools();
} }, label);

$("stage").before(make("div", { id: "range", className: "buttons", role: "group", ariaLabel: "Range of values", hidden: true },
  "Range", rangeField("low", "Value shown as black"), "to", rangeField("high", "Value shown as white"),
  rangeButton("range-fit", "Fitted", "Leave out the background, and a few values that lie far out", ({ low, high }) => [low, high]),
  rangeButton("range-all", "All", "From the lowest value to the highest", ({ least, most }) => [least, most]),
  rangeButton("range-unit", "", "As other viewers show it", () => [0, 1]), make("span", { id: "range-note" })));
