// The pictures. Every pane shows the same part of them, at the same scale.

const GAP = 8, CAPTION = 22, BOX_MARGIN = 6, MOST_SCALE = 64, BLINK_MS = 600;
// Each view is a list of panes, and each pane a stack of pictures.
const VIEWS = {
  side: { label: "Side by side", panes: [["expected"], ["actual"], ["diff"]] },
  slider: { label: "Slider", panes: [["expected", "actual"]] },
  blink: { label: "Blink", panes: [["expected", "actual"]] },
  diff: { label: "Diff", panes: [["diff"]] },
};
const stage = { style: "", size: [1, 1], pane: [1, 1], fit: 1, blinking: 0 };

const all = (selector) => [...$("stage").querySelectorAll(selector)];
const placeBox = (element, ...sides) =>
  ["left", "top", "width", "height"].forEach((side, i) => (element.style[side] = `${sides[i]}px`));
const kindLabel = (kind) => (state.test?.status === "updated" && { expected: "before", actual: "after" }[kind]) || kind;
const regionsOf = (test) => (test?.images?.diff && test.regions) || [];
const zoomNow = () => state.zoom ?? { x: stage.size[0] / 2, y: stage.size[1] / 2, scale: stage.fit };

// Where the picture's corner lies in a pane. Whole numbers keep enlarged pixels even.
function origin() {
  const { x, y, scale } = zoomNow();
  return [Math.round(stage.pane[0] / 2 - x * scale), Math.round(stage.pane[1] / 2 - y * scale)];
}

// On a wide screen, the panes share the stage in whichever grid shows them largest. On a narrow one, the page scrolls.
function sizePanes(count) {
  const [width, height] = stage.size, narrow = matchMedia("(max-width: 800px)").matches;
  const grids = (narrow ? [1] : [3, 2, 1].filter((columns) => columns <= count)).map((columns) => {
    const rows = Math.ceil(count / columns), across = ($("stage").clientWidth - GAP * (columns - 1)) / columns;
    const down = narrow ? clamp(across * height / width, 120, innerHeight * 0.6) : ($("stage").clientHeight - GAP * (rows - 1)) / rows - CAPTION;
    const pane = [across, down].map((side) => Math.max(1, Math.floor(side)));
    return { columns, pane, room: Math.min(pane[0] / width, pane[1] / height) };
  });
  const best = grids.reduce((a, b) => (b.room > a.room * 1.1 ? b : a));
  stage.pane = best.pane;
  stage.fit = Math.min(best.room >= 2 ? Math.floor(best.room) : best.room, stage.style === "thumbnail" ? 2 : MOST_SCALE);
  $("stage").style.gridTemplateColumns = `repeat(${best.columns}, ${best.pane[0]}px)`;
  for (const pane of all(".pane")) pane.style.height = `${best.pane[1]}px`;
}

function layOut() {
  const images = all("img");
  if (!images.length) return drawLoupe();
  if (images.some((image) => image.naturalWidth))
    stage.size = ["naturalWidth", "naturalHeight"].map((side) => Math.max(...images.map((image) => image[side])));
  sizePanes(all(".pane").length);
  const { scale } = zoomNow(), [left, top] = origin(), regions = regionsOf(state.test);
  for (const image of images) placeBox(image, left, top, image.naturalWidth * scale, image.naturalHeight * scale);
  for (const box of all(".region")) {
    const [x, y, width, height] = regions[box.dataset.index].map((side) => side * scale);
    placeBox(box, left + x - BOX_MARGIN, top + y - BOX_MARGIN, width + 2 * BOX_MARGIN, height + 2 * BOX_MARGIN);
    box.hidden = !state.boxes;
  }
  $("stage").style.setProperty("--split", `${state.split}%`);
  $("stage").classList.toggle("enlarged", scale >= 1 && stage.style !== "thumbnail");
  $("stage").classList.toggle("zoomed", Boolean(state.zoom));
  $("zoom").textContent = `${Math.round(scale * 100)}%`;
  $("change").textContent = state.change < 0 ? plural(regions.length, "change") : `change ${state.change + 1} of ${regions.length}`;
  $("boxes").setAttribute("aria-pressed", state.boxes);
  drawLoupe();
}

function captionFor(kinds) {
  if (kinds[0] === "diff")
    return ["diff", ...(showsSurfaces(state.test) ? ["added", "removed"] : ["fault", "drift", "ignored"]).flatMap((mark) => [make("i", { className: mark }), mark])];
  if (showsSurfaces(state.test)) return kinds.map((kind) => make("span", {}, kind === "expected" ? "old" : "new"));
  const sizes = [state.test.comparison?.expected_size, state.test.comparison?.actual_size].map((size) => size?.join("×"));
  const labels = kinds.map((kind) => kindLabel(kind) + (sizes[0] === sizes[1] ? "" : ` ${sizes[Number(kind === "actual")]}`));
  return labels.map((label) => make("span", {}, label));
}

function makePane(kinds, sources) {
  const layers = kinds.map((kind) => make("div", { className: "layer" },
    make("img", { src: toUrl(sources[kind]), alt: "", draggable: false, onload: layOut, onerror() {
      if (this.isConnected) kind === "golden" ? drawStage(false) : ($("lost").hidden = false);
    } })));
  const boxes = regionsOf(state.test).map((_, index) => {
    const box = make("div", { className: "region" });
    box.dataset.index = index;
    return box;
  });
  return make("figure", { className: stage.style }, make("figcaption", {}, ...captionFor(kinds)),
    make("div", { className: "pane" }, ...layers, ...boxes));
}

// A test with nothing to review has a thumbnail. Its golden is better, if that is still where it was.
function drawStage(tryGolden = fromDisk) {
  const test = state.test, sources = { ...test?.images }, isPair = Boolean(sources.expected && sources.actual && sources.diff);
  if (sources.thumbnail && tryGolden && !test.alternate && !test.against && !test.surfaces) sources.golden = `${place.back}/${goldenPath(test)}`;
  const alone = ["golden", "thumbnail", "actual", "expected"].find((kind) => sources[kind]);
  const panes = isPair ? VIEWS[state.view].panes : alone ? [[alone]] : [];
  stage.style = isPair ? state.view : alone;
  $("tools").hidden = !panes.length;
  $("views").hidden = !isPair;
  $("slider").hidden = stage.style !== "slider";
  $("changes").hidden = !regionsOf(test).length;
  $("lost").hidden = true;
  drawButtons("views", Object.entries(VIEWS).map(([key, view]) => [key, view.label]), state.view, setView);
  $("stage").replaceChildren(...panes.map((kinds) => makePane(kinds, sources)));
  clearInterval(stage.blinking);
  if (stage.style === "blink") stage.blinking = setInterval(() => all("figure")[0].classList.toggle("second"), BLINK_MS);
  layOut();
}

function setView(view) {
  state.view = view;
  drawStage();
  remember();
}

function setZoom(zoom) {
  state.zoom = zoom && { x: clamp(zoom.x, 0, stage.size[0]), y: clamp(zoom.y, 0, stage.size[1]), scale: zoom.scale };
  if (!zoom) state.change = -1;
  layOut();
  remember();
}

// The point `at` of a pane stays where it is.
function zoomBy(factor, at = stage.pane.map((side) => side / 2)) {
  const { x, y, scale } = zoomNow(), wanted = Math.min(MOST_SCALE, scale * factor), shift = 1 / scale - 1 / wanted;
  if (wanted <= Math.min(1, stage.fit) && stage.fit <= 1) return setZoom(null);
  if (wanted < 1 && stage.fit > 1) return setZoom({ x, y, scale: 1 });
  setZoom({ x: x + (at[0] - stage.pane[0] / 2) * shift, y: y + (at[1] - stage.pane[1] / 2) * shift, scale: wanted });
}

// To the next power of two.
function zoomStep(direction, at) {
  const { scale } = zoomNow(), power = Math.log2(scale);
  zoomBy(2 ** (direction > 0 ? Math.floor(power + 1.001) : Math.ceil(power - 1.001)) / scale, at);
}

function jump(by) {
  const regions = regionsOf(state.test);
  if (!regions.length) return;
  state.change = state.change < 0 && by < 0 ? regions.length - 1 : (state.change + by + regions.length) % regions.length;
  const [x, y, width, height] = regions[state.change], room = Math.min(stage.pane[0] / width, stage.pane[1] / height) * 0.8;
  setZoom({ x: x + width / 2, y: y + height / 2, scale: Math.max(stage.fit, room < 1 ? room : Math.min(16, Math.floor(room))) });
}

function slide(percent) {
  $("slider").value = state.split = clamp(percent, 0, 100);
  layOut();
}

function toggleBoxes() {
  state.boxes = !state.boxes;
  layOut();
}

$("slider").oninput = () => slide(Number($("slider").value));
$("zoom-in").onclick = () => zoomStep(1);
$("zoom-out").onclick = () => zoomStep(-1);
$("fit").onclick = () => setZoom(null);
$("next-change").onclick = () => jump(1);
$("previous-change").onclick = () => jump(-1);
$("boxes").onclick = toggleBoxes;
