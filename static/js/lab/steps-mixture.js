// The frames of a Gaussian mixture's run. A point's colour blends its two likeliest Gaussians.

import { accumulated, stepsOf } from "./packets.js";
import { counted, memberNoun } from "./words.js";

export function mixtureSteps(data, { k, likelihoods, doubtLevels, most, ...arrays }) {
  const rounds = likelihoods.length;
  const last = 2 * rounds - 1;
  const path = stepsOf(arrays.centers, rounds, data.axes);
  const colours = stepsOf(arrays.colours, rounds, 3);
  const covariances = stepsOf(arrays.covariances, rounds, data.axes ** 2);
  const [firsts, seconds, doubts] = ["firsts", "seconds", "doubts"].map((name) =>
    accumulated(arrays[name], data.points.length),
  );

  function describe(step) {
    if (!step) return ["place", "Start.", `${counted(k, "round Gaussian")} placed.`];
    if (step < last && step % 2)
      return ["expect", "E step.", `Each ${memberNoun(data)} is shared out.`];
    if (step < last)
      return ["maximise", "M step.", `The Gaussians refit (iteration ${step >> 1}).`];
    if (rounds > most) return ["stop", "Stopped", `at the limit of ${counted(most, "iteration")}.`];
    return ["stop", "Converged.", "The likelihood hardly rises."];
  }

  function frame(step) {
    const [round, shared] = [step >> 1, (step - 1) >> 1];
    const [line, ...words] = describe(step);
    return {
      method: "gaussian_mixture",
      step,
      line,
      words,
      centers: path[round],
      colours: colours[round],
      covariances: covariances[round],
      trail: [],
      labels: firsts[shared],
      blend: step ? { others: seconds[shared], doubts: doubts[shared], levels: doubtLevels } : null,
      iterations: round,
    };
  }

  const chart = {
    title: "Mean log-likelihood",
    values: Array.from({ length: last + 1 }, (_, step) => likelihoods[step >> 1]),
    inWords: (value) => value.toFixed(3).replace("-", "−"),
  };
  return { last, frame, chart, loss: -likelihoods.at(-1) };
}
