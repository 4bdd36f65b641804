// Notices that a later run has replaced the report while this page was open. Pictures load as they are needed, so from then
// on they may not be those that the page describes.

const RERUN_CHECK_MS = 1500;
let rerunCheck = 0;

function compareWithReport(text) {
  if (text === $("results").textContent) return;
  const later = JSON.parse(text), keyOf = (test, report) => `${test.name}\0${test.golden ?? report.golden}`;
  const identities = new Map(later.tests.map((test) => [keyOf(test, later), identityOf(test)]));
  for (const test of tests) if (isTaken(test) && identities.get(keyOf(test, results)) !== identityOf(test)) state.replaced.add(test);
  $("rerun").hidden = false;
  drawAccept();
}

// A page on disk may not read files, but a copy of it in a frame may send its results. index.html does that.
async function checkForRerun() {
  if (fromDisk) {
    document.querySelector("iframe[name=glshot-results]")?.remove();
    return document.body.append(make("iframe", { name: "glshot-results", hidden: true, src: `${location.href.split(/[?#]/)[0]}?${Date.now()}` }));
  }
  const page = await fetch(location.href, { cache: "no-cache" }).then((response) => response.text()).catch(() => "");
  const later = new DOMParser().parseFromString(page, "text/html").getElementById("results");
  if (later) compareWithReport(later.textContent);
}

function checkForRerunSoon() {
  rerunCheck ||= setTimeout(() => {
    rerunCheck = 0;
    checkForRerun();
  }, RERUN_CHECK_MS);
}

addEventListener("message", (event) => {
  const frame = document.querySelector("iframe[name=glshot-results]");
  if (!frame || event.source !== frame.contentWindow) return;
  frame.remove();
  compareWithReport(event.data);
});
addEventListener("focus", checkForRerun);
$("reload").onclick = () => location.reload();
