// Moving through the steps: by hand, or by playing them.
import { clamp } from "../lib/numbers.js";
import { isReady, show, shown, whenChanged } from "./shown.js";
import { adjust, LAST_STEP, onChange, state } from "./state.js";
import { letterOf } from "./words.js";

const STEP_MS = [1800, 900, 450, 225, 56];
const LONGEST_GLIDE_MS = 400;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const scrubber = document.getElementById("scrubber");
const playButton = document.getElementById("play");

let timer;

function goTo(step) {
  adjust(shown.timeline.settingsAt(clamp(step, 0, shown.timeline.last), state));
}

export function pause() {
  clearTimeout(timer);
  if (!shown.playing) return;
  show({ playing: false });
  adjust({});
}

/** Long runs are played faster, and a few lettered merges slowly enough to read. */
function paceOf({ data, timeline }) {
  if (timeline?.tree && letterOf(data, 0)) return 2;
  return state.method === "kmeans" ? 1 : 0.5;
}

function playOn() {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (!isReady()) return playOn();
    const end = goal();
    goTo(Math.min(shown.timeline.next(shown.frame.step), end));
    if (shown.frame.step < end) playOn();
    else pause();
  }, STEP_MS[state.speed] * paceOf(shown));
}

/** Where playing stops: k-means at its end, HAC at the cut that was chosen. */
const goal = () => shown.timeline.stepOf({ k: state.k, step: LAST_STEP }) || shown.timeline.last;

export const stepMilliseconds = () => STEP_MS[state.speed];

function play() {
  show({ playing: true });
  playOn();
}

export function replay() {
  if (!isReady()) return;
  play();
  goTo(0);
}

export function togglePlaying() {
  if (shown.playing) pause();
  else if (isReady() && shown.frame.step >= goal()) replay();
  else play();
}

export function seek(step) {
  pause();
  if (isReady()) goTo(step);
}

export const stepBy = (steps) => seek((shown.frame?.step ?? 0) + steps);

/** Slide the centres to their new places, so that the eye can follow an update. */
function glide(from, frame) {
  const start = performance.now();
  const duration = Math.min(LONGEST_GLIDE_MS, STEP_MS[state.speed] * 0.9);
  requestAnimationFrame(function move() {
    if (shown.frame !== frame) return;
    const left = Math.max(0, 1 - (performance.now() - start) / duration) ** 2;
    const between = (center, j) => center.map((to, axis) => to + (from[j][axis] - to) * left);
    show({ centers: frame.centers.map(between) });
    if (left) requestAnimationFrame(move);
  });
}

function followStep() {
  if (!isReady()) return;
  // Settings without a step ask to be played.
  if (state.step === null) {
    show({ frame: shown.timeline.frame(shown.timeline.stepOf(state)) });
    return replay();
  }
  const step = shown.timeline.stepOf(state);
  if (step === shown.frame.step) return;
  const frame = shown.timeline.frame(step);
  const glides = state.method === "kmeans" && !stillness.matches;
  if (glides) glide(shown.centers, frame);
  show({ frame, centers: glides ? shown.centers : frame.centers });
}

export function listenToPlayer() {
  const actions = {
    "to-start": () => seek(0),
    back: () => stepBy(-1),
    play: togglePlaying,
    forward: () => stepBy(1),
    replay,
  };
  for (const [id, action] of Object.entries(actions)) {
    document.getElementById(id).addEventListener("click", action);
  }
  scrubber.addEventListener("input", () => seek(scrubber.valueAsNumber));
  addEventListener("popstate", pause);
  onChange(followStep);
  whenChanged(
    () => [shown.frame, shown.playing],
    () => {
      scrubber.max = shown.timeline?.last ?? 0;
      scrubber.value = shown.frame?.step ?? 0;
      playButton.ariaLabel = playButton.title = shown.playing ? "Pause" : "Play";
    },
  );
}
