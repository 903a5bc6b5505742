// The heat map is one stop for Tab, since it has hundreds of links. The arrow keys move within it.
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

document.addEventListener("keydown", (event) => {
  const cell = event.target.closest(".heat td");
  if (!cell || !STEPS[event.key] || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [across, down] = STEPS[event.key];
  const row = cell.closest("table").rows[cell.parentElement.rowIndex + down];
  const link = row?.cells[cell.cellIndex + across]?.querySelector("a");
  if (!link) return;
  event.target.tabIndex = -1;
  link.tabIndex = 0;
  link.focus();
});
