// The lab's figures in words.

const compact = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 4,
});

export const inertiaInWords = (inertia) => `J = ${compact.format(inertia)}`;

export const counted = (count, noun) =>
  `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share) => (share && share < 0.0095 ? "<1%" : `${Math.round(share * 100)}%`);

export const memberNoun = (data) => (data.isPlane ? "point" : "pixel");

export const initTitle = (init) =>
  document.querySelector(`[name=init] [value="${init}"]`).textContent;
