// The listed tests as thumbnails, in place of the test on show.

const TILE_WIDTH = 160, TILE_HEIGHT = 176, TILE_PICTURE = [144, 120], MOST_TILE_BOXES = 3;

// A small change cannot be seen in a thumbnail, so it gets a box.
function makeThumbnail(test) {
  const { thumbnail, actual, expected } = test.images ?? {}, source = thumbnail ?? actual ?? expected;
  if (!source) return make("p", { className: "preview" }, test.message ?? "");
  const picture = make("span", { className: "preview" }, make("img", { src: toUrl(source), alt: "", decoding: "async", onerror() {
    picture.replaceChildren("The picture could not be loaded.");
  } }));
  const size = test.comparison?.actual_size, scale = size && Math.min(...size.map((side, i) => TILE_PICTURE[i] / side));
  for (const [x, y, width, height] of size && !showsSurfaces(test) ? (test.regions ?? []).slice(0, MOST_TILE_BOXES) : []) {
    if (width * height > size[0] * size[1] / 2) continue;
    const mark = make("i", {}), [left, top] = size.map((side, i) => (TILE_PICTURE[i] - side * scale) / 2);
    mark.style.cssText = `left: ${left + x * scale}px; top: ${top + y * scale}px; width: ${width * scale}px; height: ${height * scale}px`;
    picture.append(mark);
  }
  return picture;
}

function makeTile(test) {
  return make("div", { className: isFailure(test) ? "tile failure" : "tile" },
    makeTestLink(test, makeThumbnail(test), makeName(test), make("small", {}, make("b", {}, statusOf(test)), " ", test.change?.kind ?? "")),
    makeChoiceBox(test));
}

const overview = new Scroller($("overview"), (entry) => (entry.test ? makeTile(entry.test) : makeHeading(entry)), (element, entry) => {
  updateEntry(element, entry);
  Object.assign(element.style, { left: `${entry.column * TILE_WIDTH}px`, width: `${entry.span * TILE_WIDTH}px` });
});

// Each band is some blocks side by side, and each block a heading and its tiles. Small groups share a band.
function bandsOf(entries, columns) {
  const blocks = [], bands = [];
  for (const entry of entries) {
    if (!entry.test) blocks.push({ heading: entry, tiles: [] });
    else blocks.at(-1).tiles.push(entry);
  }
  let used = columns;
  for (const block of blocks) {
    block.span = block.heading.section ? columns : Math.min(columns, Math.max(2, block.tiles.length));
    if (used + block.span > columns) {
      bands.push([]);
      used = 0;
    }
    bands.at(-1).push(Object.assign(block, { column: used }));
    used += block.span;
  }
  return bands;
}

function arrangeOverview() {
  const columns = Math.max(1, Math.floor($("overview").clientWidth / TILE_WIDTH)), items = [];
  let top = 0;
  for (const band of bandsOf(state.overview ? state.entries : [], columns)) {
    const height = Math.max(...band.map((block) => headingHeight(block.heading, block.span * TILE_WIDTH)));
    for (const { heading, column, span } of band) items.push({ ...heading, top, height, column, span });
    top += height;
    for (const { tiles, column, span } of band)
      tiles.forEach((tile, i) => items.push({ ...tile, top: top + Math.floor(i / span) * TILE_HEIGHT, height: TILE_HEIGHT, column: column + i % span, span: 1 }));
    top = items.at(-1).top + items.at(-1).height;
  }
  overview.setItems(items);
}

function setOverview(on) {
  if (on === state.overview) return;
  const hadFocus = document.querySelector("main").contains(document.activeElement);
  state.overview = on;
  document.body.classList.toggle("overview", on);
  $("show-overview").setAttribute("aria-pressed", on);
  arrangeOverview();
  overview.reveal(state.test);
  if (!on) layOut();
  if (hadFocus) on ? overview.focus(state.test) : $("name").focus({ preventScroll: true });
}

function toggleOverview() {
  setOverview(!state.overview);
  remember();
}

$("show-overview").onclick = toggleOverview;
new ResizeObserver(() => {
  arrangeOverview();
  overview.draw();
}).observe($("overview"));
