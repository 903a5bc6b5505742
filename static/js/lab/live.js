// Hearing from the server what the teacher shows, and what the class has answered.

const RETRY_MS = 1500;

/** Call `hear` with each piece of news. A hidden tab stops listening unless it `mustStay`, since a
 * browser has only six connections to a server. */
export function listenLive(hear, mustStay = () => false) {
  let source;

  function connect() {
    const isWanted = !document.hidden || mustStay();
    if (isWanted === Boolean(source)) return;
    source?.close();
    source = isWanted ? new EventSource("/api/live") : null;
    source?.addEventListener("message", ({ data }) => hear(JSON.parse(data)));
    // The browser gives up by itself after a proxy's error page.
    source?.addEventListener("error", ({ target }) => {
      target.close();
      if (source === target) source = null;
      setTimeout(connect, RETRY_MS);
    });
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}
