"use strict";
// Names and messages come from users' files, so they reach the page only as text nodes.

const ROW_HEIGHT = 28, LOUPE_PIXELS = 15, LOUPE_SCALE = 11;
const $ = (id) => document.getElementById(id);
const results = JSON.parse($("results").textContent);
const isFailure = (test) => test.status !== "passed" && test.status !== "updated";
const tests = [...results.tests.filter(isFailure), ...results.tests.filter((test) => !isFailure(test))];

const STATUSES = { All: () => true, Failed: isFailure, Passed: (test) => !isFailure(test) };
// Each view is a list of frames, and each frame a stack of images.
const VIEWS = {
  "Side by side": { frames: [["expected"], ["actual"], ["diff"]] },
  Slider: { frames: [["expected", "actual"]], style: "slider", caption: "expected | actual" },
  Blink: { frames: [["expected", "actual"]], style: "blink", caption: "expected and actual, in turn" },
  Diff: { frames: [["diff"]] },
};
const state = { shown: tests, test: tests[0], status: "All", view: "Side by side", zoom: 0, pixels: {}, point: null };

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const toUrl = (path) => path.split("/").map(encodeURIComponent).join("/");
const toShellWord = (text) => (/^[\w/.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function drawButtons(id, names, chosen, choose) {
  $(id).replaceChildren(...names.map((name) => {
    const button = make("button", { onclick: () => choose(name) }, name);
    button.setAttribute("aria-pressed", name === chosen);
    return button;
  }));
}

// Only the rows in sight exist, however many tests there are.
function drawRows() {
  $("rows").style.height = `${state.shown.length * ROW_HEIGHT}px`;
  const first = Math.floor($("list").scrollTop / ROW_HEIGHT);
  const inSight = state.shown.slice(first, first + Math.ceil($("list").clientHeight / ROW_HEIGHT) + 1);
  $("rows").replaceChildren(...inSight.map((test, i) => {
    const row = make("div", { className: isFailure(test) ? "row failure" : "row", title: test.name, onclick: () => select(test) },
      make("b", {}, String(test.status)), make("span", {}, test.name));
    row.style.top = `${(first + i) * ROW_HEIGHT}px`;
    row.setAttribute("aria-current", test === state.test);
    return row;
  }));
}

function layOut() {
  const frames = [...document.querySelectorAll(".frame")], images = [...$("stage").querySelectorAll("img")];
  const width = Math.max(1, ...images.map((image) => image.naturalWidth));
  const height = Math.max(1, ...images.map((image) => image.naturalHeight));
  const room = Math.min(($("stage").clientWidth / frames.length - 12) / width, ($("stage").clientHeight - 24) / height);
  state.scale = state.zoom || (room >= 1 ? Math.floor(room) : room);
  for (const frame of frames)
    Object.assign(frame.style, { width: `${width * state.scale}px`, height: `${height * state.scale}px` });
  for (const image of images)
    Object.assign(image.style, { width: `${image.naturalWidth * state.scale}px`, imageRendering: state.scale < 1 ? "auto" : "" });
}

function drawStage() {
  const images = state.test?.images ?? {};
  const view = images.expected ? VIEWS[state.view] : { frames: images.actual ? [["actual"]] : [] };
  $("tools").hidden = !images.expected;
  $("slider").hidden = view.style !== "slider";
  $("legend").hidden = !view.frames.flat().includes("diff");
  drawButtons("views", Object.keys(VIEWS), state.view, setView);
  $("stage").replaceChildren(...view.frames.map((kinds) => make("figure", {},
    make("figcaption", {}, view.caption ?? kinds[0]),
    make("div", { className: `frame ${view.style ?? ""}`, onpointermove: point, onpointerleave: () => point(null) },
      ...kinds.map((kind) => make("img", { src: toUrl(images[kind]), alt: kind, onload: layOut, draggable: false }))))));
  layOut();
}

function drawLoupe() {
  const kinds = ["expected", "actual"].filter((kind) => state.pixels[kind]);
  $("loupe").hidden = !state.point || !kinds.length;
  if ($("loupe").hidden) return;
  const [x, y] = state.point, side = LOUPE_PIXELS * LOUPE_SCALE, half = (LOUPE_PIXELS - 1) / 2;
  $("loupe").replaceChildren(...kinds.map((kind) => {
    const source = state.pixels[kind], canvas = make("canvas", { width: side, height: side }), pen = canvas.getContext("2d");
    pen.imageSmoothingEnabled = false;
    pen.drawImage(source.canvas, x - half, y - half, LOUPE_PIXELS, LOUPE_PIXELS, 0, 0, side, side);
    pen.strokeStyle = "#e6141e";
    pen.strokeRect(half * LOUPE_SCALE - 0.5, half * LOUPE_SCALE - 0.5, LOUPE_SCALE + 1, LOUPE_SCALE + 1);
    return make("div", {}, canvas, `${kind} at ${x},${y}\n${source.getImageData(x, y, 1, 1).data.join(" ")}`);
  }));
}

// Each failure's pixels script calls this.
window.glshotPixels = (name, actual, expected) => {
  for (const [kind, src] of Object.entries({ actual, expected }).filter(([, url]) => url)) {
    make("img", { src, onload() {
      if (state.test?.name !== name) return;
      const canvas = make("canvas", { width: this.naturalWidth, height: this.naturalHeight });
      state.pixels[kind] = canvas.getContext("2d", { willReadFrequently: true });
      state.pixels[kind].drawImage(this, 0, 0);
      drawLoupe();
    } });
  }
};

function point(event) {
  const box = event?.currentTarget.getBoundingClientRect();
  state.point = event && [event.clientX - box.left, event.clientY - box.top].map((at) => Math.floor(at / state.scale));
  if (event?.buttons) slide(($("slider").value = ((event.clientX - box.left) / box.width) * 100));
  if (event && !state.pixels.asked) {
    state.pixels.asked = true;
    const src = toUrl(state.test.images.actual.replace(/\.png$/, ".pixels.js"));
    document.head.append(make("script", { src, onload() { this.remove(); } }));
  }
  drawLoupe();
}

function select(test) {
  Object.assign(state, { test, pixels: {}, point: null });
  $("name").textContent = test?.name ?? "No test matches";
  const warnings = (Array.isArray(test?.warnings) ? test.warnings : []).map((warning) => `warning: ${warning?.message}`);
  $("message").textContent = [test?.message, ...warnings].filter(Boolean).join("\n");
  const commands = {
    Repeat: test?.command,
    Accept: test?.images?.actual && `glshot accept REPORT_DIR ${test.name.startsWith("-") ? "-- " : ""}${toShellWord(test.name)}`,
  };
  $("commands").replaceChildren(...Object.entries(commands).filter(([, command]) => command)
    .flatMap(([label, command]) => [make("dt", {}, label), make("dd", {}, String(command))]));
  drawRows();
  drawStage();
  drawLoupe();
}

function filter(status = state.status) {
  const text = $("search").value.toLowerCase();
  state.status = status;
  state.shown = tests.filter((test) => STATUSES[status](test) && test.name.toLowerCase().includes(text));
  drawButtons("statuses", Object.keys(STATUSES), status, filter);
  $("list").scrollTop = 0;
  select(state.shown[0]);
}

function move(by) {
  const index = Math.max(0, Math.min(state.shown.length - 1, state.shown.indexOf(state.test) + by)), list = $("list");
  list.scrollTop = Math.min(index * ROW_HEIGHT, Math.max(list.scrollTop, (index + 1) * ROW_HEIGHT - list.clientHeight));
  select(state.shown[index]);
}

function setView(view) {
  state.view = view;
  drawStage();
}

function zoom(factor) {
  state.zoom = factor && Math.max(1 / 16, Math.min(64, 2 ** Math.round(Math.log2(state.scale * factor))));
  layOut();
}

function slide(percent) {
  $("stage").style.setProperty("--split", `${percent}%`);
}

const KEYS = {
  j: () => move(1), ArrowDown: () => move(1), k: () => move(-1), ArrowUp: () => move(-1),
  "+": () => zoom(2), "=": () => zoom(2), "-": () => zoom(0.5), 0: () => zoom(0), "/": () => $("search").focus(),
  ...Object.fromEntries(Object.keys(VIEWS).map((view, i) => [i + 1, () => setView(view)])),
};

document.onkeydown = (event) => {
  const typing = event.target === $("search");
  if (typing && (event.key === "Escape" || event.key === "Enter")) $("list").focus();
  if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey || (typing && event.key.length === 1)) return;
  event.preventDefault();
  KEYS[event.key]();
};
$("search").oninput = () => filter();
$("slider").oninput = () => slide($("slider").value);
$("list").onscroll = drawRows;
window.onresize = () => { drawRows(); layOut(); };

document.title = `glshot: ${($("totals").textContent = `${results.passed} passed, ${results.failed} failed`)}`;
$("orphans").hidden = !results.orphans.length;
$("orphans").firstChild.textContent = `Goldens that no test owns: ${results.orphans.length}`;
$("orphans").lastChild.textContent = results.orphans.join("\n");
slide(50);
filter();
