// The clusters' colours with their shares, or with their distances from the point in focus.
import { css, theme, watchSize } from "./canvas.js";
import { clusterColours } from "./inks.js";
import { focusedCluster, show, shown, whenChanged } from "./shown.js";
import { state } from "./state.js";
import { percent } from "./words.js";

const list = document.getElementById("palette");
const template = document.getElementById("swatch-template").content.firstElementChild;

function shares({ weights, count }, { labels, centers }) {
  const totals = centers.map(() => 0);
  labels?.forEach((label, point) => {
    totals[label] += weights[point] / count;
  });
  return totals;
}

/** Choose the columns so that every swatch has room. A very long palette is a mosaic. */
function fit(count, mayBeMosaic) {
  const rows = Math.max(1, Math.floor(list.clientHeight / (1.35 * theme.rem)));
  const roomy = Math.floor(list.clientWidth / (4.75 * theme.rem));
  const tight = Math.floor(list.clientWidth / (3 * theme.rem));
  const look =
    count <= rows * roomy ? "roomy" : count <= rows * tight || !mayBeMosaic ? "tight" : "mosaic";
  const columns = { roomy, tight, mosaic: Math.ceil(Math.sqrt(2 * count)) };
  list.dataset.look = look;
  list.style.setProperty("--columns", Math.max(1, columns[look]));
}

function paint() {
  const { data, frame, focus } = shown;
  const centers = frame?.centers ?? [];
  while (list.children.length > centers.length) list.lastChild.remove();
  while (list.children.length < centers.length) list.append(template.cloneNode(true));

  const point = data.points[focus?.point];
  const title = data.isPlane ? "Shares" : "Palette";
  document.getElementById("palette-title").textContent = point ? "Distances" : title;
  fit(centers.length, !point);
  if (!frame) return;

  const [colours, parts] = [clusterColours(data, frame), shares(data, frame)];
  centers.forEach((center, cluster) => {
    const button = list.children[cluster];
    const [swatch, number, figure] = button.children;
    const share = frame.labels ? percent(parts[cluster]) : "";
    const distance = point && Math.hypot(...point.map((value, axis) => value - center[axis]));
    swatch.firstChild.setAttribute("fill", css(colours[cluster]));
    number.textContent = cluster;
    figure.textContent = point ? distance.toFixed(0) : share;
    button.ariaLabel = `Cluster ${cluster}: ${figure.textContent}`;
    button.ariaCurrent = cluster === focusedCluster() ? "true" : null;
    // One stop for Tab, however long the palette; the arrow keys move along it.
    button.tabIndex = cluster ? -1 : 0;
  });
  const lit = list.children[focusedCluster()];
  const described = point && (data.isPlane ? point : data.colours[focus.point]);
  const from = point && `from ${[...described].map(Math.round).join(", ")}`;
  document.getElementById("palette-note").textContent = from ?? lit?.ariaLabel ?? "";
  if (point && lit) list.scrollTop = lit.offsetTop + lit.offsetHeight - list.clientHeight;
}

function light({ target }) {
  const cluster = [...list.children].indexOf(target.closest("button"));
  if (cluster >= 0) show({ focus: { cluster } });
}

export function addPalette() {
  watchSize(list);
  list.addEventListener("pointerover", light);
  list.addEventListener("focusin", light);
  list.addEventListener("focusout", () => show({ focus: null }));
  list.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType !== "touch") show({ focus: null });
  });
  list.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: "previousSibling", ArrowRight: "nextSibling" }[event.key];
    if (!way) return;
    event.preventDefault();
    event.target[way]?.focus();
  });
  whenChanged(() => [shown.data, shown.frame, shown.focus, shown.layout, state.view], paint);
}
