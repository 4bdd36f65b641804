// The mouse and fingers on the pictures.

const HANDLE_WIDTH = 20;
const pointer = {
  mouse: null, // where it rests, in the window
  tapped: null, // the picture's pixel that a finger last touched
  held: new Map(), // by pointer id, where each was last
  pane: null, sliding: false,
};

function inPane(pane, [x, y]) {
  const box = pane.getBoundingClientRect();
  return [x - box.left, y - box.top];
}

function pixelUnder(at) {
  const pane = document.elementFromPoint(...at)?.closest(".pane"), corner = origin();
  return pane && inPane(pane, at).map((side, i) => Math.floor((side - corner[i]) / zoomNow().scale));
}

const whereIs = (event) => [event.clientX, event.clientY];
const pointedPixel = () => (pointer.mouse ? pixelUnder(pointer.mouse) : pointer.tapped);

// With the mouse over a pane, that point; otherwise undefined, which is the middle.
function zoomPoint() {
  const pane = pointer.mouse && document.elementFromPoint(...pointer.mouse)?.closest(".pane");
  return pane ? inPane(pane, pointer.mouse) : undefined;
}

function pan([right, down]) {
  const { x, y, scale } = zoomNow();
  if (state.zoom) setZoom({ x: x - right / scale, y: y - down / scale, scale });
}

function drag(from, to) {
  const other = [...pointer.held.values()].find((at) => at !== to);
  if (other) {
    const apart = (at) => Math.max(1, Math.hypot(at[0] - other[0], at[1] - other[1]));
    zoomBy(apart(to) / apart(from), inPane(pointer.pane, other));
    // The zoom follows a finger towards or away from the other. The pair of them carries the picture half as far each.
    const grown = apart(to) / apart(from);
    pan(to.map((side, i) => (side - other[i] - (from[i] - other[i]) * grown) / 2));
  } else if (pointer.sliding) {
    slide(inPane(pointer.pane, to)[0] / stage.pane[0] * 100);
  } else {
    pan(to.map((side, i) => side - from[i]));
  }
}

$("stage").onpointerdown = (event) => {
  const pane = event.target.closest(".pane"), at = whereIs(event);
  if (!pane || event.button) return;
  const nearCut = Math.abs(inPane(pane, at)[0] - state.split / 100 * stage.pane[0]) < HANDLE_WIDTH;
  Object.assign(pointer, { pane, sliding: stage.style === "slider" && (nearCut || !state.zoom) });
  pointer.held.set(event.pointerId, at);
  if (event.pointerType === "touch") Object.assign(pointer, { mouse: null, tapped: pixelUnder(at) });
  drawLoupe();
};

window.onpointermove = (event) => {
  const from = pointer.held.get(event.pointerId), to = whereIs(event);
  if (event.pointerType !== "touch") pointer.mouse = to;
  if (from) {
    pointer.held.set(event.pointerId, to);
    drag(from, to);
  }
  drawLoupe();
};

window.onpointerup = window.onpointercancel = (event) => pointer.held.delete(event.pointerId);

// One finger that starts up or down scrolls the page, even over a zoomed pane. Two always belong to the picture.
$("stage").addEventListener("touchmove", (event) => event.touches.length > 1 && event.cancelable && event.preventDefault(), { passive: false });

$("stage").addEventListener("wheel", (event) => {
  const pane = event.target.closest(".pane"), pixels = event.deltaY * (event.deltaMode ? 40 : 1);
  if (!pane) return;
  event.preventDefault();
  zoomBy(2 ** (clamp(-pixels, -200, 200) / 240), inPane(pane, whereIs(event)));
}, { passive: false });
