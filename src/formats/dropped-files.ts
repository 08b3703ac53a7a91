import { findModel, finderBeside, type FolderFile } from './folder.js';
import type { Origin } from './siblings.js';

/** Picks the model among files that belong together, and finds the others by path, then by name. */
export async function openFiles(source: Iterable<File>): Promise<[File, Origin]> {
  const files = [...source].map((file): FolderFile & { file: File } => ({
    file,
    path: file.webkitRelativePath || file.name || '',
    size: file.size,
    head: async (length) => new Uint8Array(await file.slice(0, length).arrayBuffer()),
    feed: (download) => download.stream(file.stream(), file.size),
  }));
  const model = await findModel(files);
  return [model.file, { findFile: finderBeside(model, files) }];
}
