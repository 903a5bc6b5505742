// Requests that retry while the server is busy or unreachable.

const RETRY_MS = 1000;
const waiting = { busy: 0, offline: 0 };

class RequestError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Show the toast for `reason` while pausing before another try. */
export async function pauseBecause(reason) {
  const toast = document.getElementById(reason);
  waiting[reason] += 1;
  toast.hidden = false;
  await new Promise((resolve) => setTimeout(resolve, RETRY_MS * (0.5 + Math.random())));
  waiting[reason] -= 1;
  // Hiding a little later keeps it from blinking between tries.
  setTimeout(() => {
    toast.hidden = waiting[reason] === 0;
  }, 300);
}

/** A key for the `Idempotency-Key` header. `randomUUID` is not available on plain HTTP. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Like `fetch`, but tries again until the server gives a real answer or the signal aborts.
 * Every try has the same key, so a write whose answer was lost is not made twice. */
export async function patientFetch(url, options = {}) {
  const headers = { "Idempotency-Key": newKey(), ...options.headers };
  for (let retry = false; ; retry = true) {
    try {
      const response = await fetch(url, { ...options, headers });
      const deletedAlready = retry && options.method === "DELETE" && response.status === 404;
      if (deletedAlready) return new Response();
      if (response.status !== 503 && response.status !== 502) return response;
      await pauseBecause(response.status === 503 ? "busy" : "offline");
    } catch (error) {
      if (options.signal?.aborted) throw error;
      await pauseBecause("offline");
    }
  }
}

export function errorFrom(status, body) {
  try {
    return new RequestError(JSON.parse(body).detail, status);
  } catch {
    return new RequestError(`Something went wrong in GrabCat (error ${status}).`, status);
  }
}

/** Resolves to a successful response. `json` is sent as the body. */
export async function request(url, { json, ...options } = {}) {
  const body = json && {
    body: JSON.stringify(json),
    headers: { "Content-Type": "application/json" },
  };
  const response = await patientFetch(url, { ...body, ...options });
  if (!response.ok) throw errorFrom(response.status, await response.text());
  return response;
}

export async function requestJson(url, options) {
  return (await request(url, options)).json();
}

/** A function that gives a fresh abort signal and aborts the one it gave before. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/** `AbortSignal.any`, which Safari lacks before 17.4. */
export function eitherSignal(...signals) {
  const controller = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) controller.abort();
    signal.addEventListener("abort", () => controller.abort());
  }
  return controller.signal;
}
