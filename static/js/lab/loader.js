// Fetching something again whenever the settings that it depends on change.
import { runTask } from "../lib/feedback.js";
import { eitherSignal, latestOnly } from "../lib/http.js";

/** A function that runs `work` whenever `key` gives a new value, and abandons the run before.
 * If the user cancels, `goBack` undoes the settings that asked for it. */
export function loader(label, cause, key, work, goBack) {
  const nextSignal = latestOnly();
  let loaded;
  return () => {
    const wanted = key();
    if (wanted === loaded) return;
    loaded = wanted;
    const superseded = nextSignal();
    if (!wanted) return;
    runTask(label, cause, async (cancelled) => {
      try {
        await work(eitherSignal(cancelled, superseded));
      } catch (error) {
        if (superseded.aborted) return;
        loaded = undefined; // so that the next change tries again
        if (cancelled.aborted) goBack?.();
        throw error;
      }
    });
  };
}
