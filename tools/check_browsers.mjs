// Fails if the pages' scripts or styles use what the oldest supported browsers lack, by MDN's data.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");
const OLDEST = { safari: 16, chrome: 106, firefox: 121 };
// Without these a page looks a little plainer, or the code checks for them first.
const OPTIONAL = [
  ...[
    "field-sizing",
    "overflow-clip-margin",
    "page",
    "scrollbar-width",
    "text-wrap",
    "user-select",
  ],
  ...["canShare", "share", "ClipboardItem", "requestFullscreen", "exitFullscreen"],
];
const OUR_OWN_METHODS = ["element", "inputs"];
const ONLY_IN_SAVED_LESSONS = ["DecompressionStream"]; // they need Safari 16.4
const ALLOWED = new Set([...OPTIONAL, ...OUR_OWN_METHODS, ...ONLY_IN_SAVED_LESSONS]);

function isOldEnough({ __compat }) {
  return Object.entries(OLDEST).every(([browser, oldest]) =>
    [__compat.support[browser]].flat().some(({ version_added, prefix, flags }) => {
      return !prefix && !flags && Number.parseFloat(`${version_added}`.replace("≤", "")) <= oldest;
    }),
  );
}

/** The names under `groups` of which no entry is old enough. */
function tooNew(...groups) {
  const entries = groups
    .flatMap(Object.entries)
    .filter(([, entry]) => entry.__compat)
    .map(([name, entry]) => [name.replace(/_static$/, ""), entry]);
  const safe = new Set(entries.filter(([, entry]) => isOldEnough(entry)).map(([name]) => name));
  return new Set(entries.map(([name]) => name).filter((name) => !safe.has(name)));
}

function* problems(text, checks) {
  for (const [pattern, isBad] of checks) {
    for (const match of text.matchAll(pattern)) {
      if (!ALLOWED.has(match[1]) && isBad(match)) yield match[0].trim();
    }
  }
}

const among = (names) => (match) => names.has(match[1]);
const globals = { ...data.api, ...data.javascript.builtins };
const { types, properties, selectors } = data.css;
const members = tooNew(...Object.values(globals), ...Object.values(globals.Intl));
const SCRIPT_CHECKS = [
  [/\.(\w+)\(/g, among(members)],
  // These share their names with older methods of other things.
  [/\bcontext\.(\w+)\(/g, among(tooNew(globals.CanvasRenderingContext2D))],
  [/\bnew (\w+)\(/g, among(tooNew(globals))],
  [
    /\b([A-Z]\w+)\.(\w+)\(/g,
    ([, owner, name]) => {
      const entry = globals[owner]?.[`${name}_static`] ?? globals[owner]?.[name];
      return entry && !isOldEnough(entry);
    },
  ],
  [/\(\?<[=!]/g, () => true], // lookbehind
];
const STYLE_CHECKS = [
  [/^\s*([a-z-]+): /gm, among(tooNew(properties))],
  [/[ (]([a-z-]+)\(/g, among(tooNew(types, ...Object.values(types)))],
  [/::?([a-z][a-z-]*)/g, among(tooNew(selectors))],
  [/@([a-z-]+)/g, among(tooNew(data.css["at-rules"]))],
  [/@media[^{]*[<>]/g, () => true], // a range
  [/^(?!.*@).*\{[^{}]*\{/gm, () => true], // a nested rule
];

let found = 0;
for (const folder of process.argv.slice(2)) {
  for (const name of readdirSync(folder, { recursive: true })) {
    const checks = { js: SCRIPT_CHECKS, css: STYLE_CHECKS }[name.split(".").at(-1)];
    if (!checks) continue;
    const code = readFileSync(`${folder}/${name}`, "utf8").replace(/\/\*.*?\*\//gs, "");
    for (const problem of problems(code, checks)) {
      console.error(`${folder}/${name}: too new for ${JSON.stringify(OLDEST)}: ${problem}`);
      found += 1;
    }
  }
}
process.exit(found ? 1 : 0);
