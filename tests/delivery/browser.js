// What the steps that browser.py runs in a page have in common. A step also sees the page's own globals.

let toDriver, toStep;
const nextRequest = () => new Promise((resolve) => (toDriver = resolve));
const ask = (...request) => new Promise((resolve) => {
  toStep = resolve;
  toDriver(request);
});
window.answerStep = (answer) => {
  toStep(answer);
  return nextRequest();
};

// An error in the page's own scripts fails the step too.
function begin(step) {
  const first = nextRequest(), errors = [];
  addEventListener("error", (event) => errors.push(event.message));
  addEventListener("unhandledrejection", (event) => errors.push(event.reason));
  step().then((value) => toDriver(errors.length ? ["failed", errors.join("; ")] : ["done", value ?? null]),
    (error) => toDriver(["failed", [error.message, ...errors].join("; ")]));
  return first;
}

const all = (selector) => [...document.querySelectorAll(selector)], one = (selector) => all(selector)[0];
const text = (selector) => one(selector).textContent, box = (selector) => one(selector).getBoundingClientRect();
const labelled = (selector, label) => all(selector).find((element) => element.textContent.includes(label));
const near = (a, b, within = 1) => Math.abs(a - b) <= within;
const nextFrame = () => new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
const loaded = (count) => all("#stage img").length === count && all("#stage img").every((image) => image.naturalWidth && image.width);

async function expect(what, holds) {
  for (const end = performance.now() + 15000; !holds(); await new Promise((resume) => setTimeout(resume, 10)))
    if (performance.now() > end) throw new Error(`not so: ${what}`);
}

async function open(name, pictures) {
  location.hash = new URLSearchParams({ test: name });
  await expect(`${name} opens by its address`, () => text("#name") === name && (pictures === undefined || loaded(pictures)));
}

// Real input, which moves the focus and hits only what is on top.
const key = (name) => ask("key", name);
function tap(element) {
  element.scrollIntoView({ block: "nearest" });
  const { left, top, width, height } = element.getBoundingClientRect();
  return ask("click", left + width / 2, top + height / 2);
}

// Events made in the page, which are quicker.
const press = (name) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key: name, bubbles: true }));
const click = (selector, label) => labelled(selector, label).click();
const enter = (selector, value) => Object.assign(one(selector), { value }).dispatchEvent(new Event("input"));
const send = (Kind, name, [clientX, clientY], more) => document.elementFromPoint(clientX, clientY)
  .dispatchEvent(new Kind(name, { clientX, clientY, bubbles: true, cancelable: true, pointerType: "mouse", ...more }));

const shell = (command) => ask("shell", command); // gives its exit code
const screenshot = (path) => ask("screenshot", path);

// Only in Chromium. The size and the scheme last into later steps.
const devtools = (method, params) => ask("devtools", method, params);
const usePhone = (width, height) => ask("resize", width, height, true).then(nextFrame);
const useScheme = (value) => devtools("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value }] }).then(nextFrame);
