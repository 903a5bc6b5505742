// A queue of changes for the server, so that they arrive in the order in which they were made.

let line = Promise.resolve();
let unsaved = 0;
const expected = new Set();

/** Run `work` after everything that is already in the queue. */
export function inTurn(work) {
  const done = line.then(work);
  line = done.catch(() => {});
  return done;
}

/** Like `inTurn`, for a change that must be saved before the user leaves the page. */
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

/** Resolves when every change that the user has made is both saved and shown. */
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
