// Starts a saved lesson. Its modules lie in the page, each after those that it imports.

const addresses = {};
let last;
for (const [path, text] of JSON.parse(document.getElementById("modules").textContent)) {
  const linked = text.replace(/"(js\/[\w/-]+\.js)";/g, (_, other) => `"${addresses[other]}";`);
  last = addresses[path] = URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
}
import(last);
