// Which tests are listed, in what order, and under what headings.

const STATUSES = ["failed", "missing", "error", "changed", "new", "updated", "passed"];
const SECTIONS = ["Failed", "Passed, but changed", "New or updated", "Passed"]; // by rank
const CAUSES = { inputs: "changed inputs", driver: "another driver", glshot: "another glshot", none: "no known cause" };

// An earlier release's result has only a count of pixels.
function sizeOfChange(test) {
  const { differing_pixels: differing, actual_size: size } = test.comparison ?? {};
  return test.change?.size ?? (!size ? -1 : differing === undefined ? 1 : differing / (size[0] * size[1]));
}

// Within each section. A tie keeps the order of results.json.
const ORDERS = {
  group: { label: "By group", compare: (a, b) => (a.group ?? 0) - (b.group ?? 0) },
  size: { label: "Largest first", compare: (a, b) => sizeOfChange(b) - sizeOfChange(a) },
  smallest: { label: "Smallest first", compare: (a, b) => sizeOfChange(a) - sizeOfChange(b) },
  name: { label: "By name", compare: (a, b) => (a.name > b.name) - (a.name < b.name) },
};

// Each is a menu of the values that tests have.
const FACETS = {
  kind: { any: "Any kind", valuesOf: (test) => (test.change ? [test.change.kind] : []), label: (kind) => kind },
  cause: {
    any: "Any cause",
    valuesOf: (test) => (test.cause?.length ? [...test.cause, ...(test.changed_inputs ?? []).map((input) => `input:${input}`)]
      : test.comparison && rank(test) < 2 ? ["none"] : []),
    label: (cause) => (Object.hasOwn(CAUSES, cause) ? CAUSES[cause] : cause.replace("input:", "input: ")),
  },
};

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

function fillMenus() {
  for (const [id, facet] of Object.entries(FACETS)) {
    const counts = new Map();
    for (const test of tests) for (const value of facet.valuesOf(test)) counts.set(value, (counts.get(value) ?? 0) + 1);
    $(id).append(new Option(facet.any, ""));
    for (const [value, count] of [...counts].sort((a, b) => a[0].startsWith("input:") - b[0].startsWith("input:") || b[1] - a[1]))
      $(id).append(new Option(`${facet.label(value)} (${count.toLocaleString("en")})`, value));
    $(id).hidden = !counts.size;
    $(id).oninput = () => filter();
  }
  $("sort").append(...Object.entries(ORDERS).map(([key, order]) => new Option(order.label, key)));
  $("sort").oninput = () => {
    applyFilters();
    pick(state.shown[0]);
  };
}

// The shown tests as entries: {key, section, members} or {key, group, members} for a heading, and {key, test}.
function outline() {
  const entries = [], byGroup = $("sort").value === "group";
  let section, heading;
  for (const test of state.shown) {
    const group = byGroup && groupOf(test);
    if (section?.section !== SECTIONS[rank(test)]) {
      entries.push(section = { key: SECTIONS[rank(test)], section: SECTIONS[rank(test)], members: [] });
      heading = null;
    }
    if (group && heading?.group !== group) entries.push(heading = { key: `${section.key} ${group.group}`, group, members: [] });
    section.members.push(test);
    if (group) heading.members.push(test);
    if (!state.folded.has(group)) entries.push({ key: test, test });
  }
  return entries;
}

function applyFilters() {
  let matching = tests.filter(matcherFor($("search").value.trim()));
  for (const [id, facet] of Object.entries(FACETS)) {
    const wanted = $(id).value;
    if (wanted) matching = matching.filter((test) => facet.valuesOf(test).includes(wanted));
  }
  const having = (status) => (status === "all" ? matching : matching.filter((test) => statusOf(test) === status));
  const statuses = ["all", ...STATUSES.filter((status) => tests.some((test) => statusOf(test) === status))];
  if (!statuses.includes(state.status)) state.status = "all";
  const { compare } = ORDERS[$("sort").value];
  state.shown = having(state.status).sort((a, b) => rank(a) - rank(b) || compare(a, b));
  drawButtons("statuses", statuses.map((status) => [status, `${status} ${having(status).length}`]), state.status, filter);
  $("count").textContent = `${state.shown.length.toLocaleString("en")} of ${plural(tests.length, "test")}`;
  arrange();
}

function filter(status = state.status) {
  state.status = status;
  state.gone = null;
  applyFilters();
  show([state.picked, state.test].find((test) => state.shown.includes(test)) ?? state.shown[0]);
  remember();
}

function resetFilters() {
  for (const id of ["search", ...Object.keys(FACETS)]) $(id).value = "";
  state.status = "all";
}

function clearFilters() {
  resetFilters();
  filter();
}

fillMenus();
$("search").oninput = () => filter();
