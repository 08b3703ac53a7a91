/** Long work that yields wherever it may be paused. `TimeSlicer.run` or `runToEnd` runs it. */
export type Sliced<Result = void> = Generator<void, Result>;

/** A multiple of 2, 3 and 4, so that a block never ends inside a line, a triangle or a vector. */
const BLOCK = 3 * 2 ** 13;
const NO_PAUSES: void[] = [];

function* inManyBlocks(count: number, work: (start: number, end: number) => void): Sliced {
  for (let start = 0; start < count; start += BLOCK) {
    work(start, Math.min(start + BLOCK, count));
    yield;
  }
}

/** Use with `yield*`. Does `work` on the numbers below `count`, a few milliseconds at a time. */
export function inBlocks(
  count: number,
  work: (start: number, end: number) => void,
): Iterable<void> {
  if (count > BLOCK) return inManyBlocks(count, work);
  // For a small mesh, a generator would cost more than the work.
  if (count > 0) work(0, count);
  return NO_PAUSES;
}

/** As `inBlocks`, one number at a time. */
export function forEach(count: number, visit: (index: number) => void): Iterable<void> {
  return inBlocks(count, (start, end) => {
    for (let index = start; index < end; index++) visit(index);
  });
}

export function runToEnd<Result>(work: Sliced<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
