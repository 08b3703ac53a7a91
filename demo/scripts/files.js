import { create } from './dom.js';

/** Each file is named by its path, which is how a model finds its buffers and images. */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1), { type: file.type })];
  }
  const reader = entry.createReader();
  const files = [];
  // A folder is read in batches, the last of which is empty.
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

/** Calls `open` with the files, and the contents of the folders, that are dropped on the page. */
export function acceptDrops(open) {
  const zone = document.documentElement;
  const hasFiles = (event) => event.dataTransfer.types.includes('Files');
  zone.addEventListener('dragover', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.add('dropping');
  });
  zone.addEventListener('dragleave', () => zone.classList.remove('dropping'));
  zone.addEventListener('drop', async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.remove('dropping');
    const reads = [...event.dataTransfer.items]
      .filter(({ kind }) => kind === 'file')
      .map((item) => {
        const entry = item.webkitGetAsEntry();
        return entry ? filesIn(entry) : item.getAsFile();
      });
    const files = (await Promise.all(reads)).flat();
    if (files.length > 0) open(files);
  });
}

/** Has `button` ask for files, or for a folder, and call `open` with them. */
export function connectFileButton(button, open, { folder = false } = {}) {
  const input = create('input', {
    type: 'file',
    multiple: true,
    webkitdirectory: folder,
    hidden: true,
  });
  input.addEventListener('change', () => {
    if (input.files.length > 0) open([...input.files]);
    input.value = '';
  });
  button.addEventListener('click', () => input.click());
  button.after(input);
}
