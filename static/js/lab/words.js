// The lab's figures in words.

import { config } from "./config.js";

const digits = { maximumSignificantDigits: 4 };
const inMillions = { ...digits, notation: "compact", compactDisplay: "long" };

export const inertiaInWords = (inertia) =>
  `J = ${inertia.toLocaleString("en-US", inertia < 1e6 ? digits : inMillions)}`;

export const counted = (count, noun) =>
  `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share) => (share && share < 0.0095 ? "<1%" : `${Math.round(share * 100)}%`);

export const memberNoun = (data) => (data.isPlane ? "point" : "pixel");

export const titleOf = (name) => config.titles[name];

export const measured = (value) =>
  value.toLocaleString("en-US", { maximumSignificantDigits: value < 1000 ? 3 : 4 });

/** A point's letter, if the plane has few enough. */
export const letterOf = (data, point) =>
  data.isPlane && data.points.length <= 24 ? String.fromCharCode(65 + point) : "";
