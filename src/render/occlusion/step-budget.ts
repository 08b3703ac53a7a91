import type { Gpu } from '../../gpu/gpu.js';

/** `rays` start each picture; `milliseconds` is what a step should take. */
const HARDWARE = { rays: 1_000_000, milliseconds: 10 };
const SOFTWARE = { rays: 30_000, milliseconds: 80 };
/** Without timestamps, a measurement also holds the wait for the answer. */
const ROUND_TRIP_MILLISECONDS = 12;
/** Fewer rays cannot keep any GPU busy, so they would take no less time. */
const FEWEST_RAYS = 8192;
const FASTEST_GROWTH = 4;

interface Timestamps {
  writes: GPUComputePassTimestampWrites;
  resolved: GPUBuffer;
  readable: GPUBuffer;
}

function createTimestamps(device: GPUDevice): Timestamps {
  const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
  return {
    writes: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 },
    resolved: device.createBuffer({ size: 16, usage: QUERY_RESOLVE | COPY_SRC }),
    readable: device.createBuffer({ size: 16, usage: COPY_DST | MAP_READ }),
  };
}

/** How many rays one step may trace, going by how long earlier steps took. */
export class StepBudget {
  rays: number;
  readonly #pace: typeof HARDWARE;
  readonly #timestamps?: Timestamps;
  /** One step is timed at a time. Its result can be asked for once it has been submitted. */
  #timed?: { rays: number; start: number; asked: boolean };

  constructor(private readonly gpu: Gpu) {
    this.#pace = gpu.software ? SOFTWARE : HARDWARE;
    this.rays = this.#pace.rays;
    if (gpu.device.features.has('timestamp-query')) this.#timestamps = createTimestamps(gpu.device);
  }

  /** The rays of another view may be far dearer. */
  restart(): void {
    this.rays = Math.min(this.rays, this.#pace.rays * 2);
  }

  /** Call before each step, when the last has surely been submitted. */
  collect(): void {
    const timed = this.#timed;
    if (!timed || timed.asked) return;
    timed.asked = true;
    const adapt = (milliseconds: number): void => {
      const affordable = (timed.rays * this.#pace.milliseconds) / Math.max(milliseconds, 0.1);
      this.rays = Math.max(Math.min(affordable, this.rays * FASTEST_GROWTH), FEWEST_RAYS);
    };
    // A lost device rejects, and is reported elsewhere.
    void this.#measure(timed.start)
      .then(adapt, () => {})
      .finally(() => (this.#timed = undefined));
  }

  /** `record` makes one compute pass of this many rays. */
  spend(
    encoder: GPUCommandEncoder,
    rays: number,
    record: (timestampWrites?: GPUComputePassTimestampWrites) => void,
  ): void {
    // The rest of a pass is too small to tell how fast a whole step would be.
    if (this.#timed || rays < this.rays / 8) return record();
    this.#timed = { rays, start: performance.now(), asked: false };
    record(this.#timestamps?.writes);
    if (this.#timestamps) {
      const { writes, resolved, readable } = this.#timestamps;
      encoder.resolveQuerySet(writes.querySet, 0, 2, resolved, 0);
      encoder.copyBufferToBuffer(resolved, 0, readable, 0, readable.size);
    } else queueMicrotask(() => this.collect());
  }

  destroy(): void {
    if (!this.#timestamps) return;
    const { writes, resolved, readable } = this.#timestamps;
    for (const part of [writes.querySet, resolved, readable]) part.destroy();
  }

  async #measure(start: number): Promise<number> {
    if (!this.#timestamps) {
      await this.gpu.device.queue.onSubmittedWorkDone();
      const elapsed = performance.now() - start;
      return Math.max(elapsed - ROUND_TRIP_MILLISECONDS, elapsed / 3);
    }
    const { readable } = this.#timestamps;
    await readable.mapAsync(GPUMapMode.READ);
    const [begin, end] = new BigInt64Array(readable.getMappedRange());
    readable.unmap();
    return Number(end - begin) / 1e6;
  }
}
