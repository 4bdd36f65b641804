// Steps for browser.py, on the report that viewer.bats makes.

const pictureOf = (kind) => one(`#stage [data-kind=${kind}]`);

// Where the middle of a pixel is, in the window.
function pixelAt(x, y, kind = "actual") {
  const { left, top, width } = pictureOf(kind).getBoundingClientRect(), scale = width / stage.size[0];
  return [left + (x + 0.5) * scale, top + (y + 0.5) * scale];
}

// Only what the page itself made can be read back, so this is null for a PNG file on disk.
function colourAt(kind, x, y) {
  const picture = pictureOf(kind), pen = make("canvas", {}).getContext("2d");
  if (!picture || (picture.src && !picture.src.startsWith("data:"))) return null;
  pen.drawImage(picture, -x, -y);
  return pen.getImageData(0, 0, 1, 1).data.slice(0, 3).join();
}

const reads = (x, y, ...rows) => expect(`${x},${y} reads ${rows}`, () => {
  send(PointerEvent, "pointermove", pixelAt(x, y));
  return String(all("#loupe tr").slice(1).map((row) => [...row.cells].map((cell) => cell.textContent).join(" "))) === String(rows);
});

const frameIs = (name) => expect(`the frame is ${name}`, () => !one("#frames").hidden && text("#frame-name") === name);
const rangeIs = (low, high) => one("#range-low").value === low && one("#range-high").value === high;

async function floats() {
  await open("light");
  await expect("the range starts fitted", () => rangeIs("0", "9") && colourAt("expected", 12, 12) === "178,178,178" && colourAt("actual", 12, 12) === "255,255,255");
  await expect("NaN has a colour", () => colourAt("actual", 11, 31) === "255,0,255" && colourAt("actual", 31, 31) === "255,160,0");
  await reads(12, 12, "expected 4 4 4 1", "actual 9 9 9 1");
  await reads(11, 31, "expected 0.171875 0.6458333 0.1 1", "actual NaN NaN NaN 1");
  await reads(31, 31, "expected 0.484375 0.6458333 0.1 1", "actual −∞ −∞ −∞ 1");
  one("#range-low").select();
  await key("4");
  await expect("a typed range is shown, and changes no view", () => colourAt("expected", 12, 12) === "0,0,0" && all(".pane").length === 3);
  await tap(one("#range-unit"));
  await expect("0 to 1 clips both", () => rangeIs("0", "1") && colourAt("expected", 12, 12) === "255,255,255");
  await open("depth");
  await expect("a depth's background is left out", () => near(one("#range-high").value, 3.1, 0.1) && colourAt("expected", 32, 24) === "0,0,0");
  await open("millimetres");
  await expect("so is that of 16 bits", () => near(one("#range-low").value, 2380, 30));
  await reads(32, 24, "expected 2500 2500 2500 65535", "actual 2750 2750 2750 65535");
  await open("bits");
  await expect("8 and 16 bits look alike", () => colourAt("expected", 32, 2) && colourAt("expected", 32, 2) === colourAt("actual", 32, 2));
  await reads(32, 2, "expected 32896 32896 32896 65535", "actual 32896 32896 32896 65535");
  await expect("and no difference is claimed", () => !one("#loupe .differs"));
}

async function animations() {
  await open("black-webp");
  await frameIs("frame 6 of 0–7: differs");
  await expect("the worst is on show", () => colourAt("actual", 2, 40) === "0,0,0" && one("#range").hidden);
  await key(">");
  await frameIs("frame 2 of 0–7: differs");
  await expect("each frame has its own diff and boxes", () => colourAt("diff", 41, 31) === "230,20,30" && colourAt("diff", 2, 40) !== "230,20,30" &&
    box(".region").width < box("#stage img").width / 4);
  await reads(41, 31, "expected 60 120 200 255", "actual 255 0 0 255");
  await tap(one("#previous-frame"));
  await frameIs("frame 1 of 0–7: same");
  await key("a");
  await frameIs("frame 5 of 0–7: differs");
  await open("longer");
  await frameIs("frame 4 of 0–4: new");
  await expect("a frame that one side lacks says so", () => text(".absent") === "expected has no such frame" && text("#play") === "Play");
  await open("shorter");
  await frameIs("frame 4 of 0–4: missing");
  await open("fresh");
  await frameIs("frame 0 of 0–3: new");
  await key(",");
  await expect("a new animation has all its frames", () => colourAt("actual", 2, 40) === "70,120,200");
}

async function probes() {
  for (const name of ["p/both", "p/alone"]) {
    await open(name);
    await expect(`${name} has its probe marked`, () => pictureOf("actual")?.width > 100 && one(".probed") &&
      near(box(".probed").left + box(".probed").width / 2, pixelAt(40, 10)[0]) && near(box(".probed").top + box(".probed").height / 2, pixelAt(40, 10)[1]));
  }
  await expect("one with no golden cannot be accepted", () => !isTaken(state.test));
  await open("p/plain", 1);
  await expect("a new golden has its whole picture", () => pictureOf("actual").naturalWidth === 240);
}

async function swipes() {
  const swipe = async (points, [right, down]) => {
    for (let i = 0; i <= 5; i++) {
      const touchPoints = points.map(([x, y], id) => ({ id, x: x + right * i / 5, y: y + down * i / 5 }));
      await devtools("Input.dispatchTouchEvent", { type: i ? "touchMove" : "touchStart", touchPoints });
    }
    await devtools("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await usePhone(390, 664);
  await open("black-png");
  await frameIs("frame 6 of 0–7: differs");
  "++".split("").forEach(press);
  await nextFrame();
  const y = box(".pane").top + 120, { y: before, scale } = state.zoom;
  await swipe([[120, y], [260, y]], [0, -80]);
  await expect("two fingers move the picture", () => near((state.zoom.y - before) * scale, 80, 10) && near(state.zoom.scale, scale, 0.1) && scrollY === 0);
  await swipe([[200, y]], [0, -100]);
  await expect("one finger scrolls past a zoomed pane", () => scrollY > 30);
  await expect("nothing is too wide", () => document.documentElement.scrollWidth <= 390);
}
