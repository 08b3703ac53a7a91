import { TaosError } from '../../base/errors.js';
import type { Panorama } from '../../scene/scene.js';
import { limitError, type Limits } from '../load-options.js';

export interface PanoramaFile {
  bytes: Uint8Array;
  /** Names the file in messages. */
  name: string;
  limits: Limits;
}

/** May throw anything for a bad file: run it through `decodeWith`. */
export type PanoramaDecoder = (file: PanoramaFile) => Panorama | Promise<Panorama>;

/** A flaw in a file's content. The message is a lower-case clause. */
export class FormatError extends Error {}

export function checkLimit(file: PanoramaFile, limit: keyof Limits, amount: number): void {
  if (amount > file.limits[limit]) throw limitError(file.name, limit, amount, file.limits);
}

/** Runs a decoder, and turns whatever it throws into a TaosError that names the file. */
export async function decodeWith(decode: PanoramaDecoder, file: PanoramaFile): Promise<Panorama> {
  try {
    return await decode(file);
  } catch (cause) {
    if (cause instanceof TaosError) throw cause;
    if (cause instanceof FormatError) {
      throw new TaosError('invalid-model', `${file.name}: ${cause.message}.`);
    }
    if (/alloc|out of memory/i.test(`${cause}`)) {
      throw new TaosError('out-of-memory', `${file.name}: there is no memory left to decode it.`);
    }
    throw new TaosError('invalid-model', `${file.name}: it is damaged or cut off.`, { cause });
  }
}
