// Choosing failures, and the command that accepts them.

// Whether a bare `glshot accept` would take it; and whether that could make it pass.
const isTaken = (test) => Boolean(isFailure(test) && !test.against && test.images?.[test.file ? "source" : "actual"] &&
  (!test.comparison?.match || test.no_longer_es));
const hasNewPicture = (test) => isTaken(test) && !test.failed_probes;
// With a picture and an error, it is the golden or the mask that could not be read.
const wasNeverCompared = (test) => test.status === "error" && hasNewPicture(test);
const toShellWord = (text) => (/^(?!=)[\w/.+=,:@%-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

// A choice outlasts a reload, but not a new report.
const CHOICE_KEY = `glshot ${REPORT_STAMP}`;
const MOST_NAMED = 12; // past this, --seen says which tests

function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // The browser may allow this page none.
  }
}

// With no `golden`, each picture goes to the folder that it was tested against.
function commandFor(wanted, golden) {
  const set = new Set(wanted), byName = golden !== undefined && wanted.length <= MOST_NAMED;
  return ["glshot", "accept", $("folder").value.replace(/^-/, "./-") || ".", ...(golden === undefined ? [] : ["--golden", golden]),
    "--seen", byName ? seenCheck(set) : `${seenCheck(set)}.${seenRuns(set)}`,
    ...(byName ? wanted.flatMap((test) => ["--only", test.name]) : [])].map(toShellWord).join(" ");
}

// One command writes all or nothing. But a folder outside the current one must be named, which takes a command of its own.
function acceptCommand(wanted) {
  const goldens = [...new Set(wanted.map(goldenFolder))];
  if (goldens.length > 1 && !goldens.some((golden) => /^\/|(^|\/)\.\.?(\/|$)|^$/.test(golden))) return commandFor(wanted);
  return goldens.map((golden) => commandFor(wanted.filter((test) => goldenFolder(test) === golden), golden)).join(" && ");
}

function cautionFor(wanted) {
  const named = (some) => (some.length === 1 ? some[0].name : plural(some.length, "test"));
  const replaced = wanted.filter((test) => state.replaced.has(test)), unseen = wanted.filter(wasNeverCompared);
  if (replaced.length) return `${named(replaced)}: a later run has replaced the picture, so this command will refuse. Reload the page.`;
  return !unseen.length ? "" : `${named(unseen)}: the golden was never compared, and may be right. ` +
    "If it is a Git LFS pointer, run git lfs pull and test again.";
}

function drawAccept() {
  const current = state.test && hasNewPicture(state.test) ? [state.test] : [];
  const wanted = state.chosen.size ? tests.filter((test) => state.chosen.has(test)) : current;
  const command = acceptCommand(wanted);
  $("accept").hidden = !wanted.length;
  $("accept-title").textContent = state.chosen.size ? `Accept ${plural(wanted.length, "chosen test")}` : "Accept this test";
  if (command !== $("command").textContent) {
    $("command").textContent = command;
    $("copy").textContent = "Copy";
  }
  $("caution").hidden = !($("caution").textContent = cautionFor(wanted));
  $("choice").hidden = !current.length;
  $("choose").checked = state.chosen.has(state.test);
  $("choose-all").hidden = !state.shown.some(hasNewPicture);
  $("choose-none").hidden = !state.chosen.size;
}

function choose(some, wanted) {
  for (const test of some.filter((test) => test && hasNewPicture(test))) state.chosen[wanted ? "add" : "delete"](test);
  withStorage((storage) => storage.setItem(CHOICE_KEY, JSON.stringify([...state.chosen].map(labelOf))));
  drawAccept();
  drawRows();
  checkForRerunSoon();
}

// A page on a plain HTTP server has no navigator.clipboard.
async function copyCommand() {
  getSelection().selectAllChildren($("command"));
  const copied = document.execCommand("copy") ||
    await navigator.clipboard?.writeText($("command").textContent).then(() => true, () => false);
  $("copy").textContent = copied ? "Copied" : "Selected: copy it";
}

// On disk, the page knows where it is, even if it was downloaded. On a server, it knows only where it was written.
$("folder").value = fromDisk ? decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "") : place.folder;
$("folder").oninput = drawAccept;
$("copy").onclick = copyCommand;
$("choose").onchange = () => choose([state.test], $("choose").checked);
$("choose-all").onclick = () => choose(state.shown.filter((test) => !wasNeverCompared(test)), true);
$("choose-none").onclick = () => {
  choose(tests, false);
  ($("choose-all").hidden ? $("list") : $("choose-all")).focus({ preventScroll: true });
};
withStorage((storage) => {
  state.chosen = new Set(JSON.parse(storage.getItem(CHOICE_KEY) ?? "[]").map((name) => testNamed.get(name)).filter(Boolean));
});
