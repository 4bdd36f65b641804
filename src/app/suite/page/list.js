// The list of tests, and its filters.

const ROW_HEIGHT = 30, STATUSES = ["failed", "missing", "error", "changed", "new", "updated", "passed"];

// Only the rows in sight exist, however many tests there are.
function drawRows() {
  $("rows").style.height = `${state.shown.length * ROW_HEIGHT}px`;
  const first = Math.floor($("list").scrollTop / ROW_HEIGHT);
  const inSight = state.shown.slice(first, first + Math.ceil($("list").clientHeight / ROW_HEIGHT) + 1);
  $("rows").replaceChildren(...inSight.map((test, i) => {
    const box = make("input", { type: "checkbox", checked: state.chosen.has(test), disabled: !hasNewPicture(test),
      onchange: () => choose([test], box.checked) });
    box.setAttribute("aria-label", `Choose ${labelOf(test)} to accept`);
    const link = make("a", { href: `#${new URLSearchParams({ test: labelOf(test) })}`, title: labelOf(test), onclick(event) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      pick(test, true);
    } }, make("b", {}, statusOf(test)), make("span", { dir: "rtl" }, make("bdi", { dir: "ltr" }, labelOf(test))));
    const row = make("div", { className: isFailure(test) ? "row failure" : "row" }, box, link);
    row.style.top = `${(first + i) * ROW_HEIGHT}px`;
    row.setAttribute("aria-current", test === state.test);
    return row;
  }));
}

function reveal(test) {
  const index = Math.max(0, state.shown.indexOf(test)), list = $("list");
  $("rows").style.height = `${state.shown.length * ROW_HEIGHT}px`;
  list.scrollTop = clamp(list.scrollTop, (index + 1) * ROW_HEIGHT - list.clientHeight, index * ROW_HEIGHT);
}

// As --filter has it: text within the name, or a shell pattern for all of it.
function matcherFor(text) {
  const source = text.replace(/\[!?[^\]]+\]|\*+|[^\w]/g, (part) =>
    (part[0] === "*" ? ".*" : part === "?" ? "." : part.length > 1 ? part.replace("[!", "[^") : `\\${part}`));
  let pattern = null;
  try {
    pattern = new RegExp(`^${source}$`, "i");
  } catch {
    // A range that runs backwards is only text.
  }
  const lower = text.toLowerCase();
  return (test) => labelOf(test).toLowerCase().includes(lower) || pattern?.test(test.name);
}

function applyFilters() {
  const named = tests.filter(matcherFor($("search").value.trim()));
  const having = (status) => (status === "all" ? named : named.filter((test) => statusOf(test) === status));
  const statuses = ["all", ...STATUSES.filter((status) => tests.some((test) => statusOf(test) === status))];
  if (!statuses.includes(state.status)) state.status = "all";
  state.shown = having(state.status);
  drawButtons("statuses", statuses.map((status) => [status, `${status} ${having(status).length}`]), state.status, filter);
  $("count").textContent = `${state.shown.length.toLocaleString("en")} of ${plural(tests.length, "test")}`;
}

function filter(status = state.status) {
  state.status = status;
  applyFilters();
  show([state.picked, state.test].find((test) => state.shown.includes(test)) ?? state.shown[0]);
  remember();
}

function clearFilters() {
  $("search").value = "";
  filter("all");
}

function move(by) {
  pick(state.shown[clamp(state.shown.indexOf(state.test) + by, 0, state.shown.length - 1)]);
}

$("search").oninput = () => filter();
$("list").onscroll = drawRows;
$("previous").onclick = () => move(-1);
$("next").onclick = () => move(1);
