// What a CAD worker does. It needs no worker itself, so that Node can run it.
import { messageOf, TaosError } from '../../base/errors.js';
import type { Limits } from '../load-options.js';
import { Reading } from '../reading.js';
import { readIges } from './read-iges.js';
import { splitStep } from './step/split-step.js';
import type { Structure, Tessellation } from './structure.js';
import { tessellateBody, type Occt } from './tessellate.js';

export interface CadResults {
  step: Structure;
  iges: Structure;
  body: Tessellation;
}

export interface CadJob<Kind extends keyof CadResults = keyof CadResults> {
  kind: Kind;
  bytes: Uint8Array;
  name: string;
  limits: Limits;
}

/** The library never frees some of what it makes, so it is started anew after so much input. */
const BYTES_PER_INSTANCE = 2 ** 24;

export class CadJobs {
  #occt?: Occt;
  #bytesRead = 0;

  async run(
    { kind, bytes, name, limits }: CadJob,
    start: () => Promise<Occt>,
  ): Promise<Structure | Tessellation> {
    const reading = new Reading(name, { limits });
    if (kind === 'step') return splitStep(bytes, reading);
    if (!this.#occt || this.#bytesRead > BYTES_PER_INSTANCE) {
      this.#occt = await start();
      this.#bytesRead = 0;
    }
    this.#bytesRead += bytes.length;
    try {
      if (kind === 'iges') return readIges(this.#occt, bytes, reading);
      return tessellateBody(this.#occt, bytes, reading);
    } catch (error) {
      // Bad data may have left its memory in any state.
      this.#occt = undefined;
      if (kind === 'body') return { parts: [], hasGaps: true };
      if (error instanceof TaosError) throw error;
      throw reading.error('invalid-model', `Open CASCADE gave up on it (${messageOf(error)})`);
    }
  }
}
