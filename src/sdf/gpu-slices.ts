import { workDone } from '../gpu/queue.js';

/** Short enough for a frame to follow each slice. */
const SLICE_MILLISECONDS = 12;
/** Far below the two seconds after which a system resets its GPU. */
const LONGEST_SLICE_MILLISECONDS = 250;
const FIRST_SLICE = 16;
/** Fewer would leave some cores of even a software device idle. */
const SMALLEST_SLICE = 8;
/** The most workgroups that one dispatch takes at WebGPU's default limits. */
const LARGEST_SLICE = 65535;

/**
 * Has `submit` queue `total` workgroups a slice at a time, and yields how many are done after each.
 * Slices are sized by the time that they take, as devices differ a thousandfold.
 */
export async function* runInSlices(
  queue: GPUQueue,
  total: number,
  submit: (first: number, count: number) => void,
): AsyncGenerator<number> {
  const finishTime = (): Promise<number> => workDone(queue).then(() => performance.now());
  let size = FIRST_SLICE;
  let quickest = Infinity;
  for (let done = 0; done < total;) {
    const count = Math.min(size, total - done);
    const queued = performance.now();
    const earlierWork = finishTime();
    submit(done, count);
    const [started, finished] = await Promise.all([earlierWork, finishTime()]);
    done += count;
    yield done;

    // A wide GPU takes as long for a few workgroups as for hundreds, so that time is no reason to
    // stay small. And where frames are slow, a slice as long as a frame keeps the bake from starving.
    const took = Math.max(finished - started, 0.1);
    quickest = Math.min(quickest, took);
    const wanted = Math.max(SLICE_MILLISECONDS, 2 * quickest, started - queued);
    const growth = Math.min(Math.min(wanted, LONGEST_SLICE_MILLISECONDS) / took, 4);
    size = Math.min(Math.max(Math.ceil(count * growth), SMALLEST_SLICE), LARGEST_SLICE);
  }
}
