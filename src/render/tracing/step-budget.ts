import type { Gpu } from '../../gpu/gpu.js';
import { polled, workDone } from '../../gpu/queue.js';
import { sharedDeviceLosses } from '../../gpu/shared-device.js';
import type { Pace } from '../../gpu/tracing-profile.js';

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

function createTimestamps(gpu: Gpu): Timestamps {
  const { device } = gpu;
  const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  // Metal has 32 query sets for all tabs. One serves every view, as each step resolves it at once.
  const querySet = gpu.keep('timestamps', () =>
    device.createQuerySet({ type: 'timestamp', count: 2 }),
  );
  return {
    writes: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 },
    resolved: device.createBuffer({ size: 16, usage: QUERY_RESOLVE | COPY_SRC }),
    readable: device.createBuffer({ size: 16, usage: COPY_DST | MAP_READ }),
  };
}

/** How many rays one step may trace, going by how long earlier steps took. */
export class StepBudget {
  rays: number;
  /** Whether the steps are still small only because the GPU is not yet known. */
  probing = true;
  readonly #pace: Pace;
  /** Tracing may be what lost an earlier device, so each loss shrinks the steps. */
  readonly #caution = 4 ** -sharedDeviceLosses();
  readonly #timestamps?: Timestamps;
  /** One step is timed at a time. Its result can be asked for once it has been submitted. */
  #timed?: { rays: number; start: number; asked: boolean; outdated?: boolean };

  constructor(
    private readonly gpu: Gpu,
    pace: Pace,
  ) {
    this.#pace = pace;
    this.rays = this.#limit(this.#pace.first);
    if (gpu.device.features.has('timestamp-query')) this.#timestamps = createTimestamps(gpu);
  }

  /** The rays of another view may be far dearer. */
  restart(): void {
    this.rays = Math.min(this.rays, this.#limit(this.#pace.restart));
    // A step that was cheap for that view must not enlarge this one's.
    if (this.#timed) this.#timed.outdated = true;
  }

  /** Call before each step, when the last has surely been submitted. */
  collect(): void {
    const timed = this.#timed;
    if (!timed || timed.asked) return;
    timed.asked = true;
    const adapt = (milliseconds: number): void => {
      const affordable = (timed.rays * this.#pace.milliseconds) / Math.max(milliseconds, 0.1);
      const most = Math.min(
        this.rays * (timed.outdated ? 1 : FASTEST_GROWTH),
        this.#limit(this.#pace.most),
      );
      this.rays = Math.max(Math.min(affordable, most), FEWEST_RAYS);
      this.probing &&= affordable > most && this.rays < this.#limit(this.#pace.restart);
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
    this.#timestamps?.resolved.destroy();
    this.#timestamps?.readable.destroy();
  }

  #limit(rays: number): number {
    return Math.max(rays * this.#caution, FEWEST_RAYS);
  }

  async #measure(start: number): Promise<number> {
    const { queue } = this.gpu.device;
    if (this.#timestamps) {
      const { readable } = this.#timestamps;
      await polled(queue, readable.mapAsync(GPUMapMode.READ));
      const [begin, end] = new BigInt64Array(readable.getMappedRange());
      readable.unmap();
      // Metal's may be zero or run backwards.
      if (begin > 0 && end > begin) return Number(end - begin) / 1e6;
    } else await workDone(queue);
    const elapsed = performance.now() - start;
    return Math.max(elapsed - ROUND_TRIP_MILLISECONDS, elapsed / 3);
  }
}
