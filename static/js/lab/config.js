// What the server tells the lab's scripts.

export const config = JSON.parse(document.getElementById("lab-config").textContent);
export const lab = document.getElementById("lab");

/** In a saved lesson there is no server, only the runs that were recorded. */
export const isOffline = "offline" in lab.dataset;

export const element = (id) => document.getElementById(id);
export const fromTemplate = (id) => element(id).content.firstElementChild.cloneNode(true);
