// Choosing a canvas: a shape from the list, or an exact size.

const picker = document.getElementById("canvas-picker");
const shape = document.getElementById("canvas-shape");
const sides = [...(picker?.querySelectorAll("[type=number]") ?? [])];

export function showCanvasChoice(canvas) {
  if (!picker) return;
  const exact = /^(\d+)x(\d+)$/.exec(canvas);
  if (exact) [sides[0].value, sides[1].value] = exact.slice(1);
  const value = exact ? "exact" : (canvas ?? "");
  // A program may have set a shape that is not on the list.
  if (![...shape.options].some((option) => option.value === value)) shape.add(new Option(value));
  shape.value = value;
  document.getElementById("canvas-size").hidden = !exact;
}

export function listenForCanvas(choose) {
  picker?.addEventListener("change", () => {
    if (shape.value !== "exact") return choose(shape.value || null);
    document.getElementById("canvas-size").hidden = false;
    if (sides.every((side) => side.reportValidity())) {
      choose(sides.map((side) => side.valueAsNumber).join("x"));
    }
  });
}
