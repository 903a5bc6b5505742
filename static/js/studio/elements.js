// The photo that this studio page works on.

export const studio = document.getElementById("studio");
export const frame = document.getElementById("frame");
export const api = `/api/images/${studio.dataset.image}`;
export const pageUrl = `/studio/${studio.dataset.image}`;

export const size = { width: Number(studio.dataset.width), height: Number(studio.dataset.height) };

export function chosen(name) {
  return studio.querySelector(`[name="${name}"]:checked`)?.value;
}
