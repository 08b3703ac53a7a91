/** A place among key times. Tracks that share their times share one, and so one search. */
export class KeyCursor {
  /** The last key at or before the time; the first key if there is none. */
  key = 0;
  /** How far the time is towards the next key. It is 0 outside the keys. */
  fraction = 0;
  /** Seconds from `key` to the next one. */
  span = 0;

  constructor(private readonly times: Float32Array) {}

  /** Takes the time in an object, because a bare number would be boxed for each call. */
  moveTo({ time }: { time: number }): void {
    const { times } = this;
    const last = times.length - 1;
    let { key } = this;
    if (key < last && times[key + 1] <= time) key++;
    if (times[key] > time || (key < last && times[key + 1] <= time)) {
      key = 0;
      for (let high = last; key < high;) {
        const middle = (key + high + 1) >> 1;
        if (times[middle] <= time) key = middle;
        else high = middle - 1;
      }
    }
    this.key = key;
    this.span = key < last ? times[key + 1] - times[key] : 0;
    this.fraction = this.span > 0 && time > times[key] ? (time - times[key]) / this.span : 0;
  }
}
