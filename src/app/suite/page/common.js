"use strict";
// What the page's other scripts share. Names and messages come from users' files, so they reach the page only as text nodes.

const $ = (id) => document.getElementById(id);
const results = JSON.parse($("results").textContent), place = JSON.parse($("place").textContent);
const isFailure = (test) => test.status !== "passed" && test.status !== "updated";
// A test that passed may still have something to look at.
const statusOf = (test) => (test.status !== "passed" ? test.status : test.changed ? "changed" : test.new ? "new" : "passed");
const rank = (test) => (isFailure(test) ? 0 : { changed: 1, passed: 3 }[statusOf(test)] ?? 2);
const tests = results.tests;
const groupNumbered = new Map((results.groups ?? []).map((group) => [group.group, group]));
const groupOf = (test) => groupNumbered.get(test.group);
// A name may be there once for each golden folder.
const labelOf = (test) => (test.namesake ? `${test.name} (${test.golden ?? results.golden})` : test.name);
const testNamed = new Map(tests.map((test) => [labelOf(test), test]));
const fromDisk = location.protocol === "file:";

function hashOf(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash >>> 0;
}

const REPORT_STAMP = hashOf($("results").textContent).toString(36);

const state = {
  shown: tests, status: "all", entries: [], folded: new Set(), overview: false, // the list
  test: null, picked: null, // the test on show, and the last that the reader asked for
  gone: null, // the name in a link to a test that this report lacks
  chosen: new Set(), // tests to accept
  replaced: new Set(), // tests to which a later run has given other pictures
  view: "side", split: 50, boxes: true, change: -1,
  zoom: null, // {x, y, scale}, with the picture's point at the middle of each pane; null to fit
};

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Each choice is [key, label].
function drawButtons(id, choices, chosen, choose) {
  const hadFocus = $(id).contains(document.activeElement);
  $(id).replaceChildren(...choices.map(([key, label]) => {
    const button = make("button", { onclick: () => choose(key) }, label);
    button.setAttribute("aria-pressed", key === chosen);
    return button;
  }));
  if (hadFocus) $(id).querySelector("[aria-pressed=true]")?.focus();
}

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const plural = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;
// Without the report's stamp, the browser could show an earlier run's picture from its cache.
const toUrl = (path) => `./${path.split("/").map(encodeURIComponent).join("/")}?${REPORT_STAMP}`;
// Its pictures show what changed between two models.
const showsSurfaces = (test) => test?.surfaces?.match === false;
const goldenFolder = (test) => test.golden ?? results.golden;
const goldenPath = (test) => `${goldenFolder(test)}/${test.file ?? `${test.name}.png`}`;
