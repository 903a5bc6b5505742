// The photos in a folder that was chosen or dropped.

const inOrder = new Intl.Collator(undefined, { numeric: true }).compare;

/** Keep only the photos, sorted by name. A folder's other files are skipped without a message. */
export function photosAmong(files) {
  const suffixes = document.body.dataset.suffixes.split(" ");
  const isPhoto = ({ name }) =>
    !name.startsWith(".") && suffixes.some((suffix) => name.toLowerCase().endsWith(suffix));
  return files.filter(isPhoto).sort((one, other) => inOrder(one.name, other.name));
}

async function filesUnder(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, entries] = [entry.createReader(), []];
  // Each call gives only the next hundred or so.
  for (;;) {
    const more = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!more.length) break;
    entries.push(...more.filter(({ name }) => !name.startsWith(".")));
  }
  return (await Promise.all(entries.map(filesUnder))).flat();
}

/** Call this while the event is being handled; afterwards its data is gone. */
export async function filesIn(transfer) {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const lists = items.map(async (item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? photosAmong(await filesUnder(entry)) : [item.getAsFile()];
  });
  return (await Promise.all(lists)).flat();
}
