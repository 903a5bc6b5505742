// The lab's settings. They live in the address, so a link or the back button restores them.

import { config } from "./config.js";

const DEFAULTS = config.defaults;
// Safari allows 100 changes of address in 30 seconds.
const WRITE_EVERY_MS = 350;
const GESTURE_MS = 800;

export const LAST_STEP = config.lastStep;
export const state = config.state;

const listeners = [];
let lastWrite = 0;
let pendingWrite;
let gesture = {};

export const onChange = (listener) => listeners.push(listener);

const written = (names, settings) =>
  new URLSearchParams(names.map((name) => [name, settings[name]])).toString();

export const sourceQuery = (settings = state) => written(config.source, settings);

/** The settings that one kind of packet depends on. */
export const packetQuery = (kind, changes = {}) =>
  written([...config.source, ...config.packets[kind]], { ...state, ...changes });

export const hasSeed = (method = state.method) => ["kmeans", "gaussian_mixture"].includes(method);
export const rivalMethod = () => (state.beside === state.method ? "" : state.beside);

/** Give a setting that is written as text its proper type. */
export function typed(name, text) {
  if (typeof DEFAULTS[name] === "boolean") return String(text).toLowerCase() === "true";
  return typeof DEFAULTS[name] === "string" ? text : Number(text);
}

export function parse(search) {
  const entries = [...new URLSearchParams(search)].filter(([name]) => name in DEFAULTS);
  return Object.fromEntries(entries.map(([name, text]) => [name, typed(name, text)]));
}

export function address(settings = state) {
  const given = Object.keys(DEFAULTS).filter((name) => ![null, ""].includes(settings[name]));
  return `?${written(given, settings)}`;
}

function writeAddress() {
  clearTimeout(pendingWrite);
  lastWrite = performance.now();
  history.replaceState(null, "", address());
}

function announce(changes) {
  Object.assign(state, changes);
  for (const listener of listeners) listener();
}

/** Change settings without a new entry in the browser's history. */
export function adjust(changes) {
  announce(changes);
  clearTimeout(pendingWrite);
  pendingWrite = setTimeout(writeAddress, lastWrite + WRITE_EVERY_MS - performance.now());
}

/** Change settings so that the back button undoes it. A drag, named by `drag`, counts once. */
export function change(changes, drag) {
  const continues = drag && drag === gesture.drag && performance.now() < gesture.until;
  gesture = { drag, until: performance.now() + GESTURE_MS };
  const all = { ...outdatedBy(changes), ...changes };
  if (continues) return adjust(all);
  writeAddress();
  history.pushState(null, "", address());
  announce(all);
  writeAddress();
}

/** What stops making sense when the data, k or the start changes. */
function outdatedBy(changes) {
  const next = { ...state, ...changes };
  const newData = sourceQuery(next) !== sourceQuery();
  const outdated = { clusters: null };
  const newProblem = newData || next.k !== state.k || next.method !== state.method;
  if (newProblem) Object.assign(outdated, { runs: "", against: "" });
  if (newData || next.init !== "own") outdated.centers = "";
  if (next.input !== "drawn") outdated.points = "";
  return outdated;
}

/** Every setting of the link with this query, including those that it leaves out. */
export const settingsOf = (search) => ({ ...DEFAULTS, ...parse(search) });

addEventListener("popstate", () => {
  clearTimeout(pendingWrite);
  gesture = {};
  announce(settingsOf(location.search));
});
