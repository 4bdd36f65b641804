// A test's pixels script, which has its frames and their real values: see judge/frames.h. A page on disk may read nothing else.

const FRAME_MS = 100, PICTURE_KINDS = ["expected", "actual", "diff"], MOST_MARKS = 1000;
const FRAME_COLOURS = { same: "#98a1ae", changed: "#468cff", differs: "#e6141e" };
let frameSet = newFrameSet(null);

function newFrameSet(test) {
  return {
    test, script: null, data: null, range: null, lost: false,
    files: {}, // by kind, those of the pictures on show
    decoded: new Map(), // by those files, a promise of their values
    frame: null, elements: null, // what is on show, in place of the PNG files
    wanted: 0, busy: false, again: false, playing: false, timer: 0,
  };
}

function loadFrames(test) {
  clearTimeout(frameSet.timer);
  const set = (frameSet = newFrameSet(test)), { actual, expected, combined } = test?.images ?? {}, image = actual ?? expected ?? combined;
  drawFrameTools();
  drawRangeTools();
  if (!image) return;
  set.script = make("script", { src: toUrl(image.replace(/\.\w+\.png$/, ".actual.pixels.js")) });
  set.script.onload = set.script.onerror = () => {
    set.script.remove();
    set.lost = !set.data;
    drawFrameTools();
    drawLoupe();
  };
  document.head.append(set.script);
}

// Each script calls this. A still of 8 bits has only the first two pictures.
window.glshotPixels = (name, actual, expected, data) => {
  if (document.currentScript !== frameSet.script) return;
  for (const [kind, url] of Object.entries({ actual, expected })) if (url) frameSet.files[kind] = [url.slice(PNG_URL.length)];
  if (!data) return;
  Object.assign(frameSet, { data, range: data.range && { ...data.range } });
  markFrames(data.frames);
  drawRangeTools();
  showFrame(data.worst);
};

function valuesOf(files, set = frameSet) {
  if (!set.decoded.has(files)) set.decoded.set(files, decodePicture(files));
  return set.decoded.get(files);
}

async function makePicture(set, files, kind) {
  if (set.range && kind !== "diff") return valuesOf(files, set).then((picture) => set === frameSet && drawInRange(picture, set.range));
  return new Promise((resolve, reject) =>
    make("img", { src: PNG_URL + files[0], alt: "", draggable: false, onload() { resolve(this); }, onerror: reject }));
}

// The panes and the frame's name change together, once all are ready. Frames that are asked for meanwhile give way to the last.
async function showFrame(index) {
  const set = frameSet;
  Object.assign(set, { wanted: index, again: true });
  if (set.busy) return;
  set.busy = true;
  while (set.again) {
    set.again = false;
    const frame = set.data.frames[set.wanted], kinds = PICTURE_KINDS.filter((kind) => kind in frame);
    const files = Object.fromEntries(kinds.map((kind) => [kind, set.data.pictures[frame[kind]]]));
    const elements = await Promise.all(kinds.map(async (kind) => [kind, await makePicture(set, files[kind], kind)])).catch(() => null);
    if (set !== frameSet) return;
    for (const held of set.decoded.keys()) if (!Object.values(files).includes(held)) set.decoded.delete(held);
    if (frame !== set.frame) state.change = -1;
    Object.assign(set, { frame, files, elements: Object.fromEntries(elements ?? []), lost: !elements });
    drawFrameTools();
    fillPanes();
  }
  set.busy = false;
  clearTimeout(set.timer);
  if (set.playing) set.timer = setTimeout(() => showFrame((set.wanted + 1) % set.data.frames.length), FRAME_MS);
}

const hasFrames = () => frameSet.data?.frames.length > 1;

function goToFrame(index, playing = false) {
  if (!hasFrames()) return;
  frameSet.playing = playing;
  showFrame((index + frameSet.data.frames.length) % frameSet.data.frames.length);
}

const stepFrame = (by) => goToFrame(frameSet.wanted + by);
const togglePlaying = () => goToFrame(frameSet.wanted, !frameSet.playing);

function stepToDiffering(by) {
  const list = frameSet.data?.frames ?? [], wanted = list.some((frame) => frame.state === "differs") ? "differs" : "changed";
  for (let i = 1; i <= list.length; i++) {
    const index = (frameSet.wanted + by * i + list.length) % list.length;
    if (list[index].state === wanted) return goToFrame(index);
  }
}

// Where frames share a mark, one that differs is drawn last.
function markFrames(list) {
  const width = ($("frame-marks").width = Math.min(list.length * 10, MOST_MARKS)), pen = $("frame-marks").getContext("2d");
  const each = width / list.length;
  for (const [wanted, colour] of Object.entries(FRAME_COLOURS)) {
    pen.fillStyle = colour;
    list.forEach((frame, i) => frame.state === wanted && pen.fillRect(Math.floor(i * each), 0, list.length > 40 ? Math.max(each, 4) : each - 1, 1));
  }
}

function describeFrame(frame, list) {
  const last = list.findLast((other) => other.level === frame.level).frame;
  const name = [list.at(-1).level && `mip level ${frame.level}`, last && `frame ${frame.frame} of 0–${last}`].filter(Boolean).join(", ");
  const verdict = !("expected" in frame) ? "new" : !("actual" in frame) ? "missing" : frame.state;
  return `${name}: ${verdict}`;
}

function drawFrameTools() {
  const { test, frame, data, playing, lost } = frameSet, figures = test?.comparison;
  $("frames").hidden = !frame || !hasFrames();
  $("frames-note").textContent = lost && (data || test.floats || figures?.actual_frames)
    ? "The frames or the real values of this test are not in the report. Download all of it, or run the test again."
    : frame?.step > 1 ? `To keep the report small, this frame has one pixel in ${frame.step} each way.${"diff" in frame ? " Its diff loses no change." : ""}` : "";
  if ($("frames").hidden) return;
  Object.assign($("frame-slider"), { max: data.frames.length, value: frameSet.wanted + 0.5 });
  $("frame-slider").ariaValueText = $("frame-name").textContent = describeFrame(frame, data.frames);
  $("play").textContent = playing ? "Pause" : "Play";
  $("next-differing").hidden = !data.frames.some((other) => "diff" in other && other.state !== "same");
}

const frameButton = (id, label, title, onclick) => make("button", { id, title, ariaLabel: id === "play" ? null : title, onclick }, label);

$("stage").before(make("div", { id: "frames", className: "buttons", role: "group", ariaLabel: "Frames", hidden: true },
  frameButton("previous-frame", "‹", "Previous frame ( , )", () => stepFrame(-1)), frameButton("play", "Play", "Play or pause ( a )", togglePlaying),
  frameButton("next-frame", "›", "Next frame ( . )", () => stepFrame(1)),
  frameButton("next-differing", "»", "Next frame that differs ( > )", () => stepToDiffering(1)),
  make("span", { id: "frame-track" }, make("canvas", { id: "frame-marks", height: 1 }),
    make("input", { id: "frame-slider", type: "range", min: 0, step: "any", ariaLabel: "Frame",
      oninput() { goToFrame(Math.min(Math.floor(this.value), this.max - 1)); },
      onkeydown(event) {
        const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
        if (by) stepFrame(by);
        return !by;
      } })),
  make("span", { id: "frame-name" })), make("p", { id: "frames-note", className: "caution" }));

const FRAME_KEYS = { ",": () => stepFrame(-1), ".": () => stepFrame(1), "<": () => stepToDiffering(-1), ">": () => stepToDiffering(1), a: togglePlaying };

document.addEventListener("keydown", (event) => {
  if (Object.hasOwn(FRAME_KEYS, event.key) && !usesKey(event.target, event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) FRAME_KEYS[event.key]();
});
