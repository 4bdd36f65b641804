// The pixels under the pointer, enlarged, and their values.

const LOUPE_PIXELS = 9, LOUPE_SCALE = 9, LOUPE_KINDS = ["expected", "actual"];
const loupe = { test: null, images: {}, shown: null };

function paeth(left, up, corner) {
  const a = Math.abs(up - corner), b = Math.abs(left - corner), c = Math.abs(left + up - 2 * corner);
  return a <= b && a <= c ? left : b <= c ? up : corner;
}

// A canvas keeps colours multiplied by alpha, in 8 bits, so it cannot say what a file holds. A report's own PNG files have
// no palette and are not interlaced.
async function decodePng(url) {
  const text = atob(url.slice(url.indexOf(",") + 1)), file = new Uint8Array(text.length), numbers = new DataView(file.buffer);
  for (let i = 0; i < text.length; i++) file[i] = text.charCodeAt(i);
  const packed = [];
  for (let at = 8; at < file.length; at += numbers.getUint32(at) + 12)
    if (text.startsWith("IDAT", at + 4)) packed.push(file.subarray(at + 8, at + 8 + numbers.getUint32(at)));
  const reader = new ReadableStream({ start(queue) {
    packed.forEach((part) => queue.enqueue(part));
    queue.close();
  } }).pipeThrough(new DecompressionStream("deflate")).getReader();
  const width = numbers.getUint32(16), height = numbers.getUint32(20), bytes = file[24] / 8, channels = file[25] === 6 ? 4 : 3;
  const step = bytes * channels, stride = width * step + 1, rows = new Uint8Array(stride * height);
  for (let at = 0, part; (part = (await reader.read()).value); at += part.length) rows.set(part, at);
  for (let start = 0; start < rows.length; start += stride) {
    for (let i = 1, type = rows[start]; type && i < stride; i++) {
      const at = start + i, left = i > step ? rows[at - step] : 0, up = start ? rows[at - stride] : 0;
      rows[at] += type === 4 ? paeth(left, up, i > step && start ? rows[at - stride - step] : 0)
        : type === 1 ? left : type === 2 ? up : (left + up) >> 1;
    }
  }
  const full = 256 ** bytes - 1;
  return { full, pixel: (x, y) => (x < 0 || y < 0 || x >= width || y >= height ? null : [0, 1, 2, 3].map((c) => {
    const at = y * stride + 1 + x * step + c * bytes;
    return c === channels ? full : bytes === 2 ? rows[at] * 256 + rows[at + 1] : rows[at];
  })) };
}

// Each failure's pixels script calls this.
window.glshotPixels = async (name, actual, expected) => {
  if (loupe.test?.name !== name) return;
  const images = loupe.images;
  for (const [kind, url] of Object.entries({ actual, expected })) if (url) images[kind] = await decodePng(url);
  drawLoupe();
};

function loadPixels(test) {
  Object.assign(loupe, { test, images: {} });
  const src = toUrl((test.images.actual ?? test.images.expected).replace(/\.\w+\.png$/, ".actual.pixels.js"));
  document.head.append(make("script", { src, onload() { this.remove(); } }));
}

function enlarge(image, [x, y]) {
  const side = LOUPE_PIXELS * LOUPE_SCALE, half = (LOUPE_PIXELS - 1) / 2;
  const canvas = make("canvas", { width: side, height: side }), pen = canvas.getContext("2d");
  for (let i = 0; i < LOUPE_PIXELS ** 2; i++) {
    const column = i % LOUPE_PIXELS, row = Math.floor(i / LOUPE_PIXELS);
    const pixel = image.pixel(x + column - half, y + row - half);
    if (!pixel) continue;
    pen.fillStyle = `rgba(${pixel.map((value, c) => value / image.full * (c < 3 ? 255 : 1))})`;
    pen.fillRect(column * LOUPE_SCALE, row * LOUPE_SCALE, LOUPE_SCALE, LOUPE_SCALE);
  }
  pen.strokeStyle = "#e6141e";
  pen.strokeRect(half * LOUPE_SCALE - 0.5, half * LOUPE_SCALE - 0.5, LOUPE_SCALE + 1, LOUPE_SCALE + 1);
  return canvas;
}

function drawLoupe() {
  const test = state.test, hasPixels = Boolean(test?.images?.actual ?? test?.images?.expected);
  const at = hasPixels && pointedPixel();
  $("loupe").hidden = !hasPixels;
  if (at && loupe.test !== test) loadPixels(test);
  const kinds = LOUPE_KINDS.filter((kind) => at && loupe.images[kind]);
  const pixels = kinds.map((kind) => loupe.images[kind].pixel(...at)), shown = JSON.stringify([test?.name, at, pixels]);
  if (shown === loupe.shown) return;
  loupe.shown = shown;
  if (!pixels.some(Boolean)) return $("loupe").replaceChildren("Point at a picture, or tap it, to see its pixels and their values.");
  const row = (tag, label, cells) => make("tr", {}, make("th", {}, label), ...cells.map(([text, className = ""]) => make(tag, { className }, text)));
  const differs = (c) => pixels.length === 2 && pixels[0]?.[c] !== pixels[1]?.[c];
  $("loupe").replaceChildren(...kinds.map((kind) => enlarge(loupe.images[kind], at)), make("table", {},
    make("caption", {}, test.floats ? "floats, as the levels shown" : ""),
    row("th", at.join(","), [..."RGBA"].map((letter) => [letter])),
    ...kinds.map((kind, i) => row("td", kindLabel(kind), [0, 1, 2, 3].map((c) => [String(pixels[i]?.[c] ?? "–"), differs(c) ? "differs" : ""])))));
}
