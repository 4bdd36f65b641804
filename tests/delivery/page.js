// Steps for browser.py, on the reports that report.bats makes. Those that return a command leave it to be run.

const ODD = "a/#1 <img src=x onerror=document.title=1>%: it's";
const groupHeading = (label, place = "#list") => labelled(`${place} .group`, label);
const isInSight = (selector, within) => box(selector).top >= box(within).top - 1 && box(selector).bottom <= box(within).bottom + 1;
const CURRENT_ROW = ".row[aria-current=true]";

// Where the middle of a pixel of the first picture is, in the window.
function pixelAt(x, y) {
  const { left, top, width } = box("#stage img"), scale = width / one("#stage img").naturalWidth;
  return [left + (x + 0.5) * scale, top + (y + 0.5) * scale];
}

async function listing() {
  await expect("an odd failure comes first", () => one(CURRENT_ROW).matches(".failure") && !text("#name").startsWith("lit/"));
  await expect("only rows in sight exist", () => all(".row").length > 3 && all(".row").length < 100);
  const second = all(".row bdi")[1].textContent;
  press("j");
  await expect("j moves on, and the address follows", () => text("#name") === second &&
    new URLSearchParams(location.hash.slice(1)).get("test") === second);
  click("#statuses button", "failed 44");
  await expect("a status filters", () => text("#count") === "44 of 1,000 tests");
  click("#statuses button", "all");
  enter("#search", "many/*9[0-9]0");
  await expect("a pattern filters", () => text("#count") === "7 of 1,000 tests" && text("#name") === "many/0900");
  await open("many/0990");
  await expect("a passing test has a picture", () => loaded(1) && one("#stage img").src.includes(fromDisk ? "golden/" : "thumbnail"));
  await expect("its golden is a link only where it is", () => Boolean(one("#commands a")) === fromDisk);
  press("Escape");
  await expect("Escape clears", () => text("#count") === "1,000 of 1,000 tests");
  enter("#kind", "brighter");
  await expect("a kind filters", () => text("#name") === "lit/10" && !state.shown.includes(testNamed.get("big")) && location.hash.includes("kind="));
  press("Escape");
  enter("#sort", "smallest");
  enter("#search", "[bl]i*");
  await expect("the smallest change is first", () => text(".row bdi") === "big");
  enter("#sort", "size");
  await expect("the largest change is first", () => text(".row bdi") === "lit/10" && text("#name") === "lit/10");
  enter("#sort", "group");
  press("Escape");
  await open("within", 3);
  await expect("a changed test has its own place", () => labelled(".section", "Passed, but changed: 1")?.offsetTop < one(CURRENT_ROW).offsetTop &&
    one(CURRENT_ROW).offsetTop < labelled(".section", "Passed: ")?.offsetTop);
}

async function farLink() {
  await expect("the linked row is in sight", () => text("#name") === "many/0800" && one(CURRENT_ROW) && isInSight(CURRENT_ROW, "#list"));
}

async function goneLink() {
  await expect("no other test opens", () => text("#name") === "No such test" && text("#summary").includes("“lit/1”") && loaded(0) &&
    one("#accept").hidden && text("#count") === "1,000 of 1,000 tests");
  location.hash = "test=big&status=passed";
  await expect("a link beats its filters", () => text("#name") === "big" && one(CURRENT_ROW));
}

async function downloaded() {
  await open("many/0990", 1);
  await expect("a golden that is not there is no link", () => one("#stage img").src.includes("thumbnail") &&
    text("#commands").includes("my golden/many/0990.png") && !one("#commands a"));
}

async function keyboard() {
  const focusIs = (selector, name) => document.activeElement.matches(selector) && document.activeElement.parentNode.textContent.includes(name);
  await open("lit/20");
  one(`${CURRENT_ROW} input`).focus();
  await key(" ");
  await expect("Space keeps the focus", () => focusIs(".row input:checked", "lit/20"));
  for (const name of ["Tab", "Tab", "Tab", "Enter"]) await key(name);
  await expect("Enter keeps the focus", () => text("#name") === "lit/21" && focusIs(".row a", "lit/21"));
  await key("j");
  await expect("the focus follows j", () => text("#name") === "lit/22" && focusIs(".row a", "lit/22"));
  one("#list").scrollTop = 20000;
  await expect("scrolling keeps the focus", () => labelled(".row", "many/") && focusIs(".row a", "lit/22"));
  one("#choose-none").focus();
  await key("Enter");
  await expect("a button that goes passes the focus on", () => !state.chosen.size && document.activeElement.id === "choose-all");
}

async function groups() {
  await key("o");
  await expect("the overview has thumbnails", () => all(".tile img").length > 1 && all(".tile img").some((image) => image.naturalWidth) &&
    !one("#stage").offsetHeight && location.hash.includes("overview"));
  overview.reveal(testNamed.get("lit/10"));
  await expect("a group is described", () => groupHeading("40 tests", "#overview")?.textContent.includes("brighter"));
  await tap(groupHeading("40 tests", "#overview").querySelector("input"));
  await expect("a group is chosen at once", () => text("#accept-title") === "Accept 40 chosen tests");
  await tap(labelled(".tile", "lit/12").querySelector("input"));
  await expect("a group shows that part is chosen", () => groupHeading("40 tests", "#overview").querySelector("input").indeterminate);
  await tap(labelled(".tile a", "lit/11"));
  await expect("a thumbnail opens its test", () => text("#name") === "lit/11" && loaded(3) && box(".pane").width > 200);
  await open("lit/10");
  await tap(groupHeading("40 tests").querySelector("button"));
  press("j");
  await expect("j passes over a folded group", () => !labelled(".row", "lit/") && text("#name") === "within");
  await open(ODD, 3);
  press("x");
  return text("#command");
}

async function reloaded() {
  await expect("a reload keeps the place", () => text("#name") === "big" && text("#zoom") === "1600%");
  await expect("a reload keeps the choice", () => text("#accept-title") === "Accept 40 chosen tests");
}

async function zooming() {
  await open("big", 3);
  await expect("six pixels get a box", () => loaded(3) && box(".region").width > 10 && text("#change") === "1 change");
  press("n");
  const middle = [box(".pane").left + box(".pane").width / 2, box(".pane").top + box(".pane").height / 2];
  await expect("n jumps to them", () => text("#zoom") === "1600%" && near(pixelAt(1501, 200.5)[0], middle[0]));
  const at = pixelAt(1500, 201);
  send(PointerEvent, "pointermove", at);
  await expect("the loupe has labelled values", () => text("#loupe") === "1500,201RGBAexpected163248255actual25500255");
  await expect("the loupe hides nothing", () => box("#loupe").top >= box("#stage").bottom);
  send(WheelEvent, "wheel", at, { deltaY: -120 });
  await expect("the wheel zooms about the pointer", () => box("#stage img").width > 1920 * 20 && near(pixelAt(1500, 201)[0], at[0], 2));
  const offsets = () => all(".pane").map((pane) => pane.querySelector("img").getBoundingClientRect().left - pane.getBoundingClientRect().left);
  const before = offsets()[0];
  send(PointerEvent, "pointerdown", at);
  send(PointerEvent, "pointermove", [at[0] + 40, at[1]]);
  send(PointerEvent, "pointerup", at);
  await expect("a drag moves every pane", () => offsets().every((offset) => near(offset, before + 40)));
  const scale = text("#zoom");
  press("4");
  await expect("a view keeps the place", () => loaded(1) && text("#zoom") === scale && box(".region").left > box(".pane").left &&
    box(".region").right < box(".pane").right);
  press("1");
  await expect("the loupe follows a view", () => loaded(3) && text("#loupe").startsWith("1500,201"));
  press("0");
  await expect("the loupe follows a zoom", () => !text("#loupe").startsWith("1500,201"));
  await open(ODD, 3);
  send(PointerEvent, "pointermove", pixelAt(1, 1));
  await expect("nearly clear pixels are read right", () => text("#loupe") === "1,1RGBAexpected200100501actual104090255");
}

async function sizes() {
  await open("resized", 3);
  press("2");
  Object.assign(one("#slider"), { value: 25 }).dispatchEvent(new Event("input"));
  const second = () => all(".layer")[1], style = () => getComputedStyle(second());
  await expect("the line is on the cut", () => loaded(2) && style().clipPath.includes("25%") && second().offsetWidth === box(".pane").width &&
    near(parseFloat(getComputedStyle(one(".pane"), "::after").left), box(".pane").width / 4));
  await expect("the smaller picture hides the larger", () => style().backgroundColor.startsWith("rgb("));
  press("3");
  const lit = () => all("figcaption span").find((span) => getComputedStyle(span).backgroundColor.startsWith("rgb(")).textContent;
  await expect("blink names expected", () => style().visibility === "hidden" && lit() === "expected 32×32");
  await expect("blink names actual", () => style().visibility === "visible" && lit() === "actual 16×24");
}

async function choosing() {
  location.hash = "test=lost";
  await expect("a missing picture is explained", () => !one("#lost").hidden);
  await open("pointer", 1);
  await expect("an LFS pointer gets a warning", () => !one("#caution").hidden && text("#caution").includes("git lfs pull"));
  await open("resized", 3);
  press("x");
  await open(ODD, 3);
  await tap(one(`${CURRENT_ROW} input`));
  await expect("two are chosen", () => text("#accept-title") === "Accept 2 chosen tests" && one("#caution").hidden);
  const command = text("#command");
  click("button", "None");
  return command;
}

async function thousands() {
  const start = performance.now();
  click("button", "Choose all shown");
  await expect("a command for all is short", () => text("#accept-title") === "Accept 5,000 chosen tests" && text("#command").length < 200);
  choose(tests.filter((_, i) => Math.sin(i * i) > 0), false);
  await expect("a command for any is short", () => text("#command").length < 1200);
  for (const order of ["size", "name", "group"]) enter("#sort", order);
  for (const name of "ojjjjjjjjjj") press(name);
  one("#overview").scrollTop = 1e9;
  await nextFrame();
  await expect("only what is in sight exists", () => one(".tile") && all(".tile, .row").length < 200);
  await expect("it is quick", () => performance.now() - start < 5000);
  press("o");
  enter("#cause", "driver");
  await expect("a cause filters", () => text("#count") === "2,500 of 5,000 tests");
  enter("#cause", "input:<b>.glsl");
  await expect("so does an input", () => text("#count") === "1,249 of 5,000 tests");
}

// The second run draws another picture, and the third the first one again.
async function rerun() {
  const run = (colour) => shell(`convert -size 8x8 xc:${colour} out/a.png; glshot test -q --images out --report report >/dev/null 2>&1`);
  await open("a", 1);
  await run("red");
  await shell("touch -d tomorrow report/index.html"); // a server tells times only to the second
  dispatchEvent(new Event("focus"));
  await expect("a rerun is noticed", () => !one("#rerun").hidden && text("#caution").includes("replaced"));
  const after = text("#command");
  await run("blue");
  await open("b", 1);
  await expect("a picture that is the same can still be accepted", () => one("#caution").hidden);
  return [after, text("#command")].join("\n");
}

async function phone() {
  for (const [width, height] of [[390, 664], [844, 340], [667, 320]]) {
    await usePhone(width, height);
    await open("resized", 3);
    await open("big", 3);
    await expect(`the message and a picture are on the first screen at ${width}`, () => scrollY === 0 && box("#message").height > 15 &&
      box("#message").bottom <= height && box("#stage img").bottom <= height && box("#stage img").width > 200);
    await expect("nothing is too wide", () => document.documentElement.scrollWidth <= width);
    await tap(one("#to-list"));
    await tap(one(`${CURRENT_ROW} a`));
    await expect("a row leads back to the picture", () => scrollY === 0);
  }
  await ask("resize", 1400, 900);
}

function contrastOf(element) {
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminance = (colour) => channels(colour).slice(0, 3).map((level) => level / 255).reduce((sum, value, c) =>
    sum + [0.2126, 0.7152, 0.0722][c] * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4), 0.05);
  let behind = element;
  while (channels(getComputedStyle(behind).backgroundColor)[3] === 0) behind = behind.parentElement;
  const ratio = luminance(getComputedStyle(element).color) / luminance(getComputedStyle(behind).backgroundColor);
  return Math.max(ratio, 1 / ratio);
}

async function contrast() {
  const hasText = (element) => element.checkVisibility() && [...element.childNodes].some((node) => node.data?.trim());
  for (const scheme of ["dark", "light"]) {
    await useScheme(scheme);
    for (const name of ["big", "pointer", "within", "many/0990"]) {
      await open(name);
      for (const view of ["test", "overview"]) {
        const faint = all("body *").filter(hasText).find((element) => contrastOf(element) < 4.5);
        if (faint) throw new Error(`"${faint.textContent}" has a contrast of ${contrastOf(faint)} in the ${scheme} ${view}`);
        press("o");
      }
    }
  }
}
