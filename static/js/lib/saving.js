// One line of changes on their way to the server, so that they arrive in the order they were made.

let line = Promise.resolve();
let unsaved = 0;
const expected = new Set();

/** Run `work` after all that is in the line. */
export function inTurn(work) {
  const done = line.then(work);
  line = done.catch(() => {});
  return done;
}

/** The same for a change, which leaving the page must wait for. */
export function saveInTurn(save) {
  unsaved += 1;
  return inTurn(async () => {
    try {
      return await save();
    } finally {
      unsaved -= 1;
    }
  });
}

export function allSaved() {
  return line;
}

/** Note that the screen is about to change; returns a function to call once it has. */
export function expectChange() {
  let arrive;
  const change = new Promise((resolve) => {
    arrive = resolve;
  });
  expected.add(change);
  return () => {
    expected.delete(change);
    arrive();
  };
}

/** Resolves once the screen and the store both follow all that the user has asked for. */
export async function upToDate() {
  do await Promise.all([line, ...expected]);
  while (unsaved > 0 || expected.size > 0);
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([download], [target])");
  if (!link || !unsaved || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  line.then(() => location.assign(link.href));
});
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
