// The list of tests, and the headings that the overview has too.

const ROW_HEIGHT = 30, LIST_WIDTH = 320, SECTION_HEIGHT = 28, LINE_HEIGHT = 17, GROUP_PADDING = 10;

// Measuring thousands of headings would be slow, so this errs on the tall side.
function headingHeight({ group }, width) {
  const LETTER_WIDTH = 7.5, COUNT_WIDTH = 70, CONTROLS_WIDTH = 40, MOST_LINES = 5;
  return !group ? SECTION_HEIGHT
    : GROUP_PADDING + LINE_HEIGHT * clamp(Math.ceil((group.description.length * LETTER_WIDTH + COUNT_WIDTH) / (width - CONTROLS_WIDTH)), 1, MOST_LINES);
}

function makeChoiceBox(test) {
  const box = make("input", { type: "checkbox", disabled: !hasNewPicture(test), onchange: () => choose([test], box.checked) });
  box.setAttribute("aria-label", `Choose ${labelOf(test)} to accept`);
  return box;
}

function makeTestLink(test, ...children) {
  return make("a", { href: `#${new URLSearchParams({ test: labelOf(test) })}`, title: labelOf(test), onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openTest(test);
  } }, ...children);
}

const makeName = (test) => make("span", { className: "name", dir: "rtl" }, make("bdi", { dir: "ltr" }, labelOf(test)));

function makeHeading({ section, group }) {
  if (section) return make("h3", { className: "section" });
  const box = make("input", { type: "checkbox" });
  box.setAttribute("aria-label", `Choose the group to accept: ${group.description}`);
  return make("div", { className: "group" }, box,
    make("button", { title: group.description, onclick: () => fold(group) }, make("span", {}, make("b", {}), " ", group.description)));
}

function updateEntry(element, { test, section, group, members, height }) {
  const box = element.querySelector("input");
  if (test) {
    box.checked = state.chosen.has(test);
    element.setAttribute("aria-current", test === state.test);
  } else if (section) {
    element.textContent = `${section}: ${members.length.toLocaleString("en")}`;
  } else {
    const offered = members.filter(hasNewPicture), chosen = offered.filter((member) => state.chosen.has(member)).length;
    Object.assign(box, { disabled: !offered.length, checked: chosen > 0 && chosen === offered.length,
      indeterminate: chosen > 0 && chosen < offered.length, onchange: () => choose(offered, box.checked) });
    element.querySelector("b").textContent = `${members.length < group.tests ? `${members.length} of ` : ""}${plural(group.tests, "test")}:`;
    element.querySelector("span").style.webkitLineClamp = (height - GROUP_PADDING) / LINE_HEIGHT;
    element.querySelector("button").setAttribute("aria-expanded", !state.folded.has(group));
  }
}

function makeRow(test) {
  return make("div", { className: isFailure(test) ? "row failure" : "row" }, makeChoiceBox(test),
    makeTestLink(test, make("b", {}, statusOf(test)), makeName(test)));
}

const testList = new Scroller($("list"), (entry) => (entry.test ? makeRow(entry.test) : makeHeading(entry)), updateEntry);

function arrange() {
  let top = 0;
  state.entries = outline();
  testList.setItems(state.entries.map((entry) => {
    const height = entry.test ? ROW_HEIGHT : headingHeight(entry, LIST_WIDTH);
    return { ...entry, height, top: (top += height) - height };
  }));
  arrangeOverview();
}

function drawRows() {
  testList.draw();
  overview.draw();
}

function fold(group) {
  if (!state.folded.delete(group)) state.folded.add(group);
  arrange();
  drawRows();
}

// The focus follows, so that Space and Enter never act on a row that was left behind.
function reveal(test) {
  if (test && !testList.byKey.has(test) && state.folded.delete(groupOf(test))) arrange();
  for (const scroller of [testList, overview]) {
    const focused = document.activeElement.closest("[aria-current]");
    scroller.reveal(test);
    if (scroller.box.contains(focused) && focused !== scroller.elements.get(test)) scroller.focus(test);
  }
}

// Past the tests of folded groups.
function move(by) {
  let index = state.shown.indexOf(state.test) + by;
  while (state.shown[index] && !testList.byKey.has(state.shown[index])) index += by;
  if (state.shown[index]) pick(state.shown[index]);
}

$("previous").onclick = () => move(-1);
$("next").onclick = () => move(1);
$("to-list").onclick = () => {
  $("finder").scrollIntoView();
  testList.reveal(state.test);
  testList.focus(state.test);
};
