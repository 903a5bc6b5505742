// One line of changes on their way to the server, so that they arrive in the order they were made.

let line = Promise.resolve();
let unsaved = 0;

/** Run `save` after all earlier ones. */
export function saveInTurn(save) {
  unsaved += 1;
  const saved = line.then(save).finally(() => {
    unsaved -= 1;
  });
  line = saved.catch(() => {});
  return saved;
}

export function allSaved() {
  return line;
}

addEventListener("beforeunload", (event) => unsaved > 0 && event.preventDefault());

/** Make `action` ignore calls that come while it is under way. */
export function oneAtATime(action) {
  let busy = false;
  return async (...values) => {
    if (busy) return;
    busy = true;
    try {
      await action(...values);
    } finally {
      busy = false;
    }
  };
}
