// Choosing failures, and the command that accepts them.

// Whether a bare `glshot accept` would take it; and whether that could make it pass.
const isTaken = (test) => Boolean(isFailure(test) && !test.against && test.images?.[test.file ? "source" : "actual"] &&
  (!test.comparison?.match || test.no_longer_es));
const hasNewPicture = (test) => isTaken(test) && !test.failed_probes;
// With a picture and an error, it is the golden or the mask that could not be read.
const wasNeverCompared = (test) => test.status === "error" && hasNewPicture(test);
const toShellWord = (text) => (/^[\w/.+=,:@%-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function hashOf(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

// A choice outlasts a reload, but not a new report.
const CHOICE_KEY = `glshot ${hashOf($("results").textContent)}`;
const MOST_NAMED = 50; // past this, a command for all that can be accepted names none

function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // The browser may allow this page none.
  }
}

function acceptCommand(wanted) {
  const folder = $("folder").value.replace(/^-/, "./-") || ".";
  const isAll = wanted.length > MOST_NAMED && wanted.length === tests.filter(isTaken).length;
  const goldens = [...new Set(wanted.map(goldenFolder))];
  return goldens.map((golden) => {
    const own = isAll && goldens.length === 1 ? [] : wanted.filter((test) => goldenFolder(test) === golden);
    return ["glshot", "accept", folder, "--golden", golden, ...own.flatMap((test) => ["--only", test.name])].map(toShellWord).join(" ");
  }).join(" && ");
}

function drawAccept() {
  const current = state.test && hasNewPicture(state.test) ? [state.test] : [];
  const wanted = state.chosen.size ? tests.filter((test) => state.chosen.has(test)) : current;
  const unseen = wanted.filter(wasNeverCompared);
  $("accept").hidden = !wanted.length;
  $("accept-title").textContent = state.chosen.size ? `Accept ${plural(wanted.length, "chosen test")}` : "Accept this test";
  $("command").textContent = acceptCommand(wanted);
  $("copy").textContent = "Copy";
  $("caution").hidden = !unseen.length;
  $("caution").textContent = `${unseen.length === 1 ? unseen[0].name : plural(unseen.length, "test")}: the golden was never compared, ` +
    "and may be right. If it is a Git LFS pointer, run git lfs pull and test again.";
  $("choice").hidden = !current.length;
  $("choose").checked = state.chosen.has(state.test);
  $("choose-all").hidden = !state.shown.some(hasNewPicture);
  $("choose-none").hidden = !state.chosen.size;
}

function choose(some, wanted) {
  for (const test of some.filter((test) => test && hasNewPicture(test))) state.chosen[wanted ? "add" : "delete"](test);
  withStorage((storage) => storage.setItem(CHOICE_KEY, JSON.stringify([...state.chosen].map(labelOf))));
  drawRows();
  drawAccept();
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
$("choose-none").onclick = () => choose(tests, false);
withStorage((storage) => {
  state.chosen = new Set(JSON.parse(storage.getItem(CHOICE_KEY) ?? "[]").map((name) => testNamed.get(name)).filter(Boolean));
});
