// The pictures. Every pane shows the same part of them, at the same scale.

const GAP = 8, CAPTION = 22, BOX_MARGIN = 6, MOST_SCALE = 64, BLINK_MS = 600;
// Each view is a list of panes, and each pane a stack of pictures.
const VIEWS = {
  side: { label: "Side by side", panes: [["expected"], ["actual"], ["diff"]] },
  slider: { label: "Slider", panes: [["expected", "actual"]] },
  blink: { label: "Blink", panes: [["expected", "actual"]] },
  diff: { label: "Diff", panes: [["diff"]] },
};
const stage = { style: "", panes: [], sources: {}, size: [1, 1], pane: [1, 1], fit: 1, blinking: 0 };

const all = (selector) => [...$("stage").querySelectorAll(selector)];
const placeBox = (element, ...sides) =>
  ["left", "top", "width", "height"].forEach((side, i) => (element.style[side] = `${sides[i]}px`));
const kindLabel = (kind) => (state.test?.status === "updated" && { expected: "before", actual: "after" }[kind]) || kind;
const probesOf = (test) => (!showsSurfaces(test) && stage.style !== "combined" && test?.failed_probe_areas) || [];
// The boxes that can be jumped to: failed probes, and then changes.
const regionsOf = (test) => [...probesOf(test), ...((test?.images?.diff && (frameSet.frame ?? test).regions) || [])];
const zoomNow = () => state.zoom ?? { x: stage.size[0] / 2, y: stage.size[1] / 2, scale: stage.fit };

// Where the picture's corner lies in a pane. Whole numbers keep enlarged pixels even.
function origin() {
  const { x, y, scale } = zoomNow();
  return [Math.round(stage.pane[0] / 2 - x * scale), Math.round(stage.pane[1] / 2 - y * scale)];
}

// On a wide screen, the panes share the stage in whichever grid shows them largest. On a small one, the page scrolls.
function sizePanes(count) {
  const [width, height] = stage.size, scrolls = getComputedStyle($("stage")).flexGrow === "0";
  const grids = (scrolls ? [innerWidth > innerHeight ? count : 1] : [3, 2, 1].filter((columns) => columns <= count)).map((columns) => {
    const rows = Math.ceil(count / columns), across = ($("stage").clientWidth - GAP * (columns - 1)) / columns;
    const down = scrolls ? clamp(across * height / width, 120, innerHeight * 0.5) : ($("stage").clientHeight - GAP * (rows - 1)) / rows - CAPTION;
    const pane = [across, down].map((side) => Math.max(1, Math.floor(side)));
    return { columns, pane, room: Math.min(pane[0] / width, pane[1] / height) };
  });
  const best = grids.reduce((a, b) => (b.room > a.room * 1.1 ? b : a));
  stage.pane = best.pane;
  stage.fit = Math.min(best.room >= 2 ? Math.floor(best.room) : best.room, stage.style === "thumbnail" ? 2 : MOST_SCALE);
  $("stage").style.gridTemplateColumns = `repeat(${best.columns}, ${best.pane[0]}px)`;
  for (const pane of all(".pane")) pane.style.height = `${best.pane[1]}px`;
}

// A frame may be stored smaller than it is.
function sizeOfPicture(element) {
  return frameSet.frame?.sizes[PICTURE_KINDS.indexOf(element.dataset.kind)] ?? [element.naturalWidth, element.naturalHeight];
}

function describeRegions(test) {
  const probes = probesOf(test).length, changes = regionsOf(test).length - probes, at = state.change;
  if (at >= 0) return at < probes ? `probe ${at + 1} of ${probes}` : `change ${at - probes + 1} of ${changes}`;
  return [probes && plural(probes, "probe"), (changes || !probes) && plural(changes, "change")].filter(Boolean).join(", ");
}

function layOut() {
  if (!stage.panes.length) return drawLoupe();
  const pictures = all(".picture"), sizes = frameSet.frame?.sizes ?? pictures.map(sizeOfPicture);
  if (sizes.some(([width]) => width)) stage.size = [0, 1].map((side) => Math.max(...sizes.map((size) => size[side])));
  sizePanes(stage.panes.length);
  const { scale } = zoomNow(), [left, top] = origin(), regions = regionsOf(state.test);
  for (const picture of pictures) placeBox(picture, left, top, ...sizeOfPicture(picture).map((side) => side * scale));
  for (const box of all(".region")) {
    const [x, y, width, height] = regions[box.dataset.index].map((side) => side * scale);
    placeBox(box, left + x - BOX_MARGIN, top + y - BOX_MARGIN, width + 2 * BOX_MARGIN, height + 2 * BOX_MARGIN);
    box.hidden = !state.boxes;
  }
  $("stage").style.setProperty("--split", `${state.split}%`);
  $("stage").classList.toggle("enlarged", scale >= 1 && stage.style !== "thumbnail");
  $("stage").classList.toggle("zoomed", Boolean(state.zoom));
  $("zoom").textContent = `${Math.round(scale * 100)}%`;
  $("change").textContent = describeRegions(state.test);
  $("boxes").setAttribute("aria-pressed", state.boxes);
  drawLoupe();
}

function captionFor(kinds) {
  if (kinds[0] === "diff" && frameSet.elements?.diff && !(frameSet.elements.expected && frameSet.elements.actual))
    return [`diff, against the last ${kindLabel(frameSet.elements.actual ? "expected" : "actual")} frame`];
  if (kinds[0] === "diff")
    return ["diff", ...(showsSurfaces(state.test) ? ["added", "removed"] : ["fault", "drift", "ignored"]).flatMap((mark) => [make("i", { className: mark }), mark])];
  if (showsSurfaces(state.test)) return kinds.map((kind) => make("span", {}, kind === "expected" ? "old" : "new"));
  const sizes = (frameSet.frame?.sizes ?? [state.test.comparison?.expected_size, state.test.comparison?.actual_size]).map((size) => size?.[0] && size.join("×"));
  const labels = kinds.map((kind) => kindLabel(kind) + (sizes[0] && sizes[1] && sizes[0] !== sizes[1] ? ` ${sizes[Number(kind === "actual")]}` : ""));
  return [...labels.map((label) => make("span", {}, label)), ...(kinds.length === 1 && kinds[0] === "actual" && probesOf(state.test).length
    ? [make("i", { className: "probe" }), "failed probe"] : [])];
}

// Beside a downloaded report, the golden's path may lead nowhere, or to another picture.
function loadPicture(kind) {
  const size = state.test.comparison?.expected_size;
  return make("img", { src: toUrl(stage.sources[kind]), alt: "", draggable: false, onload() {
    kind === "golden" && this.isConnected && size && String(size) !== String(sizeOfPicture(this)) ? drawStage(false) : layOut();
  }, onerror() {
    if (this.isConnected) kind === "golden" ? drawStage(false) : ($("lost").hidden = false);
  } });
}

function makeLayer(kind) {
  const picture = frameSet.elements ? frameSet.elements[kind] : loadPicture(kind);
  if (!picture) return make("div", { className: "layer absent" }, kind === "diff" ? "nothing to compare" : `${kindLabel(kind)} has no such frame`);
  picture.className = "picture";
  picture.dataset.kind = kind;
  return make("div", { className: "layer" }, picture);
}

// The panes themselves stay, so that a drag or a blink goes on from frame to frame.
function fillPanes() {
  if (stage.style === "combined" && frameSet.elements) return drawStage();
  const regions = regionsOf(state.test), probes = probesOf(state.test).length;
  all("figure").forEach((figure, i) => {
    const boxes = regions.map((_, index) => {
      const box = make("div", { className: index < probes ? "region probed" : "region" });
      box.dataset.index = index;
      return box;
    });
    figure.firstChild.replaceChildren(...captionFor(stage.panes[i]));
    figure.lastChild.replaceChildren(...stage.panes[i].map(makeLayer), ...boxes);
  });
  $("changes").hidden = !regions.length && !(hasFrames() && stage.sources.diff);
  layOut();
}

// A test with nothing to review has only a thumbnail. Its golden is better, if that is still where it was.
function drawStage(tryGolden = fromDisk) {
  const test = state.test, sources = { ...test?.images }, isPair = Boolean(sources.expected && sources.actual && sources.diff);
  if (test !== frameSet.test) loadFrames(test);
  if (sources.thumbnail && tryGolden && !isFailure(test) && !test.alternate && !test.against && !test.surfaces)
    sources.golden = `${place.back}/${goldenPath(test)}`;
  const alone = ["actual", "expected", "combined", "golden", "thumbnail"].find((kind) => sources[kind] ?? frameSet.elements?.[kind]);
  const panes = isPair ? VIEWS[state.view].panes : alone ? [[alone]] : [];
  Object.assign(stage, { style: isPair ? state.view : alone, panes, sources });
  $("tools").hidden = !panes.length;
  $("views").hidden = !isPair;
  $("slider").hidden = stage.style !== "slider";
  $("lost").hidden = true;
  drawButtons("views", Object.entries(VIEWS).map(([key, view]) => [key, view.label]), state.view, setView);
  $("stage").replaceChildren(...panes.map(() => make("figure", { className: stage.style }, make("figcaption", {}), make("div", { className: "pane" }))));
  clearInterval(stage.blinking);
  if (stage.style === "blink") stage.blinking = setInterval(() => all("figure")[0].classList.toggle("second"), BLINK_MS);
  fillPanes();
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
