// Dragging the cut of the dendrogram that the server draws inside `container`.

export function listenForCuts(container, setK) {
  let levels = null;

  function cutAt({ clientY }) {
    const tree = container.querySelector(".dendrogram");
    if (!levels || !tree) return;
    const { top, height } = tree.getBoundingClientRect();
    const y = ((clientY - top) / height) * 100;
    setK(1 + levels.filter((level) => level < y).length);
  }

  container.addEventListener("pointerdown", (event) => {
    const tree = event.target.closest(".dendrogram");
    if (!tree) return;
    // Kept for the whole drag, because each new k redraws the tree, perhaps with more leaves.
    levels = tree.dataset.levels.split(" ").filter(Boolean).map(Number);
    container.setPointerCapture(event.pointerId);
    cutAt(event);
  });
  container.addEventListener("pointermove", cutAt);
  container.addEventListener("lostpointercapture", () => {
    levels = null;
  });
  container.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    if (!step || !event.target.matches(".dendrogram")) return;
    event.preventDefault();
    setK(Number(event.target.ariaValueNow) + step);
  });
}
