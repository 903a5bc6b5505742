// Fetching the server's packets: a JSON header, then the typed arrays that it lists.
import { request } from "../lib/http.js";

const TYPES = { float32: Float32Array, uint16: Uint16Array, uint8: Uint8Array };
const MOST_KEPT = 40;
const kept = new Map();
let source = (path, signal) => request(path, { signal });

/** Resolves to a Response, from the server or from a saved lesson's recordings. */
export const fetchContent = (path, signal) => source(path, signal);

export function useSource(other) {
  source = other;
}

function unpack(buffer) {
  const padded = (length) => Math.ceil(length / 4) * 4;
  const length = new DataView(buffer).getUint32(0, true);
  const packet = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  let offset = 4 + padded(length);
  for (const [name, type, count] of packet.arrays) {
    packet[name] = new TYPES[type](buffer, offset, count);
    offset += padded(packet[name].byteLength);
  }
  return packet;
}

/** What `build` makes of a packet. The most recently used are kept. */
export async function fetchPacket(path, signal, build = (packet) => packet) {
  let value = kept.get(path);
  if (!value) {
    const response = await fetchContent(`/api/lab/${path}`, signal);
    value = await build(unpack(await response.arrayBuffer()));
  }
  signal.throwIfAborted();
  kept.delete(path);
  kept.set(path, value);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);
  return value;
}

/** Split a flat array into rows of `width`, without copying. */
export function rowsOf(values, width) {
  const row = (_, index) => values.subarray(index * width, (index + 1) * width);
  return Array.from({ length: values.length / width }, row);
}

/** Split a flat array into `steps`, each of rows of `width`. */
export function stepsOf(values, steps, width) {
  if (!values.length) return Array(steps).fill([]);
  return rowsOf(values, values.length / steps).map((step) => rowsOf(step, width));
}

/** Undo the XOR of each step with the one before, and split them. */
export function accumulated(changes, count) {
  for (let index = count; index < changes.length; index++) changes[index] ^= changes[index - count];
  return rowsOf(changes, count);
}
