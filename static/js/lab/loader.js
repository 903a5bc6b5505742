// Fetching something again whenever the settings that it depends on change.
import { runTask } from "../lib/feedback.js";
import { eitherSignal, latestOnly } from "../lib/http.js";

/** A function that runs `work` whenever `key` gives a new value, and abandons the run before. */
export function loader(label, cause, key, work) {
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
        if (!superseded.aborted) loaded = undefined; // so that the next change tries again
        throw error;
      }
    });
  };
}
