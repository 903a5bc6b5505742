// The lab's settings. They live in the address, so a link or the back button restores them.

const { dataset } = document.getElementById("lab");
const DEFAULTS = JSON.parse(dataset.defaults);
const SOURCE = ["input", "scene", "position", "points"];
const START = ["init", "seed", "centers"];
// Safari allows 100 changes of address in 30 seconds.
const WRITE_EVERY_MS = 350;
const GESTURE_MS = 800;

export const LAST_STEP = Number(dataset.lastStep);
export const state = JSON.parse(dataset.state);

const listeners = [];
let lastWrite = 0;
let pendingWrite;
let gesture = {};

export const onChange = (listener) => listeners.push(listener);

function query(names, settings) {
  const given = names.filter((name) => settings[name] !== "" && settings[name] !== null);
  return new URLSearchParams(given.map((name) => [name, settings[name]])).toString();
}

export const sourceQuery = (settings = state) => query(SOURCE, settings);
export const treeQuery = () => query([...SOURCE, "linkage"], state);

export function runQuery(changes = {}) {
  const settings = { ...state, ...changes };
  if (settings.method !== "hac") return query([...SOURCE, "k", ...START], settings);
  const k = settings.clusters ?? settings.k;
  return query([...SOURCE, "k", ...START, "method", "linkage"], { ...settings, k });
}

/** Give a setting that is written as text its proper type. */
export function typed(name, text) {
  if (typeof DEFAULTS[name] === "boolean") return String(text).toLowerCase() === "true";
  return typeof DEFAULTS[name] === "string" ? text : Number(text);
}

export function parse(search) {
  const entries = [...new URLSearchParams(search)].filter(([name]) => name in DEFAULTS);
  return Object.fromEntries(entries.map(([name, text]) => [name, typed(name, text)]));
}

export const address = (settings = state) => `?${query(Object.keys(DEFAULTS), settings)}`;
export const addressAfter = (changes) => address({ ...state, ...outdatedBy(changes), ...changes });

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
  if (newData || next.k !== state.k) Object.assign(outdated, { runs: "", against: "" });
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
