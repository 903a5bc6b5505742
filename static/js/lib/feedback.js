// Errors beside their cause, and progress for whatever is slow.

const SLOW_MS = 500;

function fromTemplate(id) {
  return document.getElementById(id).content.firstElementChild.cloneNode(true);
}

function scopeOf(cause) {
  return cause?.closest("[data-error-scope]") ?? document.querySelector("[data-error-scope]");
}

/** A modal dialog covers the page, so toasts go inside it while it is open. */
function cornerForToasts() {
  return document.querySelector("dialog:modal > form") ?? document.querySelector(".status-corner");
}

export function clearError(cause) {
  scopeOf(cause).querySelector(":scope > .error")?.remove();
}

export function clearAllErrors() {
  for (const box of document.querySelectorAll("[data-error-scope] > .error")) box.remove();
}

export function showError(cause, error) {
  if (error.name === "AbortError") return;
  clearError(cause);
  const box = fromTemplate("error-template");
  box.querySelector("span").textContent = error.message;
  box.querySelector("button").addEventListener("click", () => box.remove());
  scopeOf(cause).append(box);
  box.scrollIntoView({ block: "nearest" });
}

/** A toast that appears if `finish` is not called soon. Without `cancel` it has no button. */
export function startTask(label, cancel) {
  const toast = fromTemplate("task-template");
  toast.querySelector("[data-label]").textContent = label;
  toast.querySelector("button").hidden = !cancel;
  toast.querySelector("button").addEventListener("click", () => cancel());
  const timer = setTimeout(() => cornerForToasts().append(toast), SLOW_MS);
  return {
    progress(share) {
      const bar = toast.querySelector("progress");
      if (share < 1) bar.value = share;
      else bar.removeAttribute("value");
    },
    finish() {
      clearTimeout(timer);
      toast.remove();
    },
  };
}

/** Run `work(signal, task)` with progress and a way to cancel; an error shows beside `cause`. */
export async function runTask(label, cause, work) {
  const controller = new AbortController();
  const task = startTask(label, () => controller.abort());
  clearError(cause);
  try {
    return await work(controller.signal, task);
  } catch (error) {
    showError(cause, error);
  } finally {
    task.finish();
  }
}
