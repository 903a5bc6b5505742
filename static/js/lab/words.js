// The lab's figures in words.

const digits = { maximumSignificantDigits: 4 };
const inMillions = { ...digits, notation: "compact", compactDisplay: "long" };

export const inertiaInWords = (inertia) =>
  `J = ${inertia.toLocaleString("en-US", inertia < 1e6 ? digits : inMillions)}`;

export const counted = (count, noun) =>
  `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share) => (share && share < 0.0095 ? "<1%" : `${Math.round(share * 100)}%`);

export const memberNoun = (data) => (data.isPlane ? "point" : "pixel");

export const initTitle = (init) =>
  document.querySelector(`[name=init] [value="${init}"]`).textContent;
