// The test on show, the keys, and the address.

const REMEMBER_MS = 200; // browsers limit how often the address may change
let remembering = 0, knownAddress = "";

function shareOf(part, whole) {
  const percent = part / whole * 100;
  return percent < 0.01 ? "under 0.01%" : `${Number(percent.toPrecision(percent < 1 ? 1 : 2))}%`;
}

function summaryOf(test) {
  const { differing_pixels: differing, max_delta: delta, actual_size: size, frame } = test.comparison ?? {};
  const sentences = [];
  if (test.status === "updated") sentences.push(test.comparison || test.images?.expected ? "The golden was replaced." : "The golden is new.");
  if (test.changed) sentences.push("It passed, within its tolerance.");
  if (test.new) sentences.push(`It has no picture at ${test.against}.`);
  if (showsSurfaces(test)) sentences.push("The pictures show the surfaces alone, turned towards the change. What lies behind the new surface is paler.");
  else if (differing > 0)
    sentences.push(`${plural(differing, "pixel")} changed (${shareOf(differing, size[0] * size[1])} of the picture)` +
      `${frame === undefined ? "" : ` in frame ${frame}`}${test.floats ? "" : `, by up to ${delta} of 255 levels`}.`);
  if (test.failed_probes) sentences.push("A probe failed, which accepting cannot fix: change the scene, or the probe.");
  return sentences.join(" ");
}

// Whether the golden is where it was can be told only by loading it. It is not, beside a downloaded report.
function goldenLink(test) {
  const path = goldenPath(test), href = toUrl(`${place.back}/${path}`), element = make("span", {}, path);
  if (fromDisk) make("img", { src: href, onload: () => element.replaceChildren(make("a", { href }, path)) });
  return element;
}

function drawDetails(test) {
  const group = test && groupOf(test);
  $("name").textContent = test ? labelOf(test) : state.gone ? "No such test" : "No test matches";
  $("summary").textContent = test ? summaryOf(test) : !state.gone ? "Escape clears the filters."
    : `This report has no test “${state.gone}”. It may have been renamed or removed, or it was not run.`;
  $("message").textContent = [test?.message, ...(test?.warnings ?? []).map((warning) => `warning: ${warning.message}`)]
    .filter(Boolean).join("\n");
  const facts = {
    Group: group && test.status !== "error" && `${plural(group.tests, "test")}: ${group.description}`,
    Repeat: test?.command,
    Rules: (test?.rules ?? []).map((rule) => `${rule.match} (${rule.file}:${rule.line})`).join(", "),
    Golden: test && !test.against && (test.comparison || !isFailure(test)) && goldenLink(test),
  };
  $("commands").replaceChildren(...Object.entries(facts).filter(([, fact]) => fact)
    .flatMap(([label, fact]) => [make("dt", {}, label), make("dd", {}, fact)]));
}

function show(test) {
  if (!test || test !== state.test) {
    Object.assign(state, { test, zoom: null, change: -1 });
    pointer.tapped = null;
    drawDetails(test);
    drawStage();
  }
  drawAccept(); // first, since it takes room from the list
  reveal(test);
}

function pick(test) {
  Object.assign(state, { picked: test, gone: null });
  show(test);
  remember();
  checkForRerunSoon();
}

// Only a click leaves a step for the browser's Back.
function openTest(test) {
  if (test !== state.test || state.overview) {
    writeAddress();
    history.pushState(null, "");
  }
  setOverview(false);
  pick(test);
  scrollTo(0, 0); // on a phone, the list is below the pictures
}

function writeAddress() {
  if (location.hash !== knownAddress) return; // a link was followed, and readAddress is yet to hear of it
  const parts = {
    test: state.test ? labelOf(state.test) : state.gone, filter: $("search").value, status: state.status !== "all" && state.status,
    kind: $("kind").value, cause: $("cause").value, sort: $("sort").value !== "group" && $("sort").value,
    overview: state.overview && 1, view: state.view !== "side" && state.view,
    at: state.zoom && [state.zoom.x, state.zoom.y, state.zoom.scale].map((number) => Number(number.toFixed(3))).join("_"),
  };
  history.replaceState(null, "", `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`.replaceAll("%2F", "/"));
  knownAddress = location.hash;
}

// At once, and again when things have come to rest.
function remember() {
  if (!remembering) writeAddress();
  clearTimeout(remembering);
  remembering = setTimeout(() => {
    remembering = 0;
    writeAddress();
  }, REMEMBER_MS);
}

function readAddress() {
  clearTimeout(remembering);
  remembering = 0;
  knownAddress = location.hash;
  const parts = new URLSearchParams(location.hash.slice(1)), wanted = testNamed.get(parts.get("test"));
  const [x, y, scale] = (parts.get("at") ?? "").split("_").map(Number);
  $("search").value = parts.get("filter") ?? "";
  for (const id of ["kind", "cause", "sort"])
    $(id).selectedIndex = Math.max(0, [...$(id).options].findIndex((option) => option.value === parts.get(id)));
  state.status = parts.get("status") ?? "all";
  state.view = Object.hasOwn(VIEWS, parts.get("view")) ? parts.get("view") : "side";
  applyFilters();
  if (wanted && !state.shown.includes(wanted)) {
    resetFilters();
    applyFilters();
  }
  state.gone = wanted ? null : parts.get("test");
  state.picked = state.gone ? undefined : wanted ?? state.shown[0];
  setOverview(parts.has("overview") && !state.gone);
  show(state.picked);
  checkForRerunSoon();
  state.zoom = scale > 0 && scale <= MOST_SCALE && Number.isFinite(x + y) ? { x, y, scale } : null;
  drawStage();
}

const KEYS = {
  j: () => move(1), ArrowDown: () => move(1), k: () => move(-1), ArrowUp: () => move(-1),
  "+": () => zoomStep(1, zoomPoint()), "=": () => zoomStep(1, zoomPoint()), "-": () => zoomStep(-1, zoomPoint()), 0: () => setZoom(null),
  n: () => jump(1), p: () => jump(-1), m: toggleBoxes, x: () => choose([state.test], !state.chosen.has(state.test)),
  o: toggleOverview, "/": () => $("search").focus(), Escape: clearFilters,
  ...Object.fromEntries(Object.keys(VIEWS).map((view, i) => [i + 1, () => setView(view)])),
};

// A menu or a slider keeps its arrows, and a field all keys.
const usesKey = (element, key) =>
  element.matches?.(key.startsWith("Arrow") ? "select, input:not([type=checkbox])" : "input:not([type=checkbox], [type=range])");

document.onkeydown = (event) => {
  const typing = event.target === $("search");
  if (typing && (event.key === "Escape" || event.key === "Enter")) $("list").focus();
  if (typing ? event.key.length === 1 : usesKey(event.target, event.key)) return;
  if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
};
window.onhashchange = readAddress;
window.onscroll = drawLoupe;
window.onresize = layOut;
new ResizeObserver(() => testList.draw()).observe($("list"));

document.title = `glshot: ${($("totals").textContent = `${results.passed} passed${results.changed ? ` (${results.changed} changed)` : ""}, ${results.failed} failed`)}`;
$("orphans").hidden = !results.orphans.length;
$("orphans").firstChild.textContent = `Goldens that no test owns: ${results.orphans.length}`;
$("orphans").lastChild.textContent = results.orphans.join("\n");
readAddress();
