import { TaosError, type ErrorCode, type Warning } from '../base/errors.js';
import type { Sliced } from '../base/sliced.js';
import { TimeSlicer } from '../base/time-slicer.js';
import type { ModelData } from '../scene/model-data.js';
import { limitError, limitsOf, type Limits, type LoadOptions } from './load-options.js';

const MAX_WARNINGS = 100;

/** The limits and the reports of one reading of a file. It fetches nothing, so a worker can have one. */
export class Reading {
  readonly limits: Limits;
  readonly slicer: TimeSlicer;
  readonly warnings: Warning[] = [];
  readonly #causes = new Set<string>();
  #decodedBytes = 0;

  constructor(
    /** Names the model's file in messages. */
    readonly name: string,
    readonly options: LoadOptions,
  ) {
    this.limits = limitsOf(options);
    this.slicer = new TimeSlicer(options.signal);
  }

  /** An error to throw. `cause` is a lower-case clause, `place` such as "line 3" or "nodes[2]". */
  error(code: ErrorCode, cause: string, place?: string): TaosError {
    return new TaosError(code, `${this.#locate(place)}: ${cause}.`);
  }

  /** Each cause is reported once, with the first place that it was found in. */
  warn(code: string, cause: string, place?: string): void {
    if (this.#causes.has(cause) || this.#causes.size >= MAX_WARNINGS) return;
    this.#causes.add(cause);
    this.warnings.push({ code, message: `${this.#locate(place)}: ${cause}.` });
  }

  /** Throws `limit-exceeded` if `amount` is over the limit. */
  check(limit: keyof Limits, amount: number, place?: string): void {
    if (amount > this.limits[limit]) {
      throw limitError(this.#locate(place), limit, amount, this.limits);
    }
  }

  /**
   * Call before allocating geometry or animation, and with a negative amount on freeing it. The sum
   * is held to `maxDecodedBytes`.
   */
  reserve(bytes: number, place?: string): void {
    this.check('maxDecodedBytes', (this.#decodedBytes += bytes), place);
  }

  run<Result>(work: Sliced<Result>): Promise<Result> {
    return this.slicer.run(work);
  }

  /** A model with nothing in it, and this context's warnings, for a reader to fill. */
  emptyModel(): ModelData {
    return {
      scenes: [],
      defaultScene: 0,
      nodes: [],
      meshes: [],
      materials: [],
      skins: [],
      cameras: [],
      lights: [],
      clips: [],
      variants: [],
      warnings: this.warnings,
    };
  }

  #locate(place?: string): string {
    return place ? `${this.name}, at ${place}` : this.name;
  }
}
