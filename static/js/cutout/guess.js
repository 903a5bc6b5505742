// Guessing the subject automatically, and warning when the guess may be wrong.
import { allSaved } from "../lib/saving.js";
import { selection } from "../studio/selection.js";
import { isDownloaded } from "./model.js";
import { show } from "./result.js";

let hadFinder = isDownloaded("findsSubjects");

export async function guessIfNew() {
  if (selection.state?.begun === false) await selection.apply({ action: "guess" });
}

/** When the learned finder has downloaded, replace a guess by colour that is still unedited. */
async function improveGuess() {
  if (hadFinder || !isDownloaded("findsSubjects")) return;
  hadFinder = true;
  await allSaved();
  const { guess, can_redo } = selection.state ?? {};
  if (guess?.by === "colour" && !can_redo) selection.apply({ action: "guess" });
}

selection.addEventListener("saved", () => {
  const { guess } = selection.state;
  document.getElementById("guess-in-doubt").hidden = !guess?.doubtful;
  document.getElementById("guess-by-colour").hidden = guess?.by !== "colour";
  // Show the whole photo, because the subject may be in the part that was removed.
  if (guess?.doubtful || guess?.by === "colour") show("before");
  else if (guess) show("after");
});
document.addEventListener("htmx:after:swap", improveGuess);
