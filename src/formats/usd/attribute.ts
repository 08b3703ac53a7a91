import { quat } from 'gl-matrix';
import { partitionPoint } from '../../base/search.js';
import { asNumbers, type Numbers, type Value } from './layer.js';

function blend(from: Numbers, to: Numbers, share: number, isQuaternion: boolean): Numbers {
  const out = new Float64Array(from.length);
  for (let i = 0; i < out.length; i++) out[i] = from[i] + (to[i] - from[i]) * share;
  for (let i = 0; isQuaternion && i + 3 < out.length; i += 4) {
    const [a, b] = [from, to].map((all) => all.slice(i, i + 4) as quat);
    out.set(quat.slerp([0, 0, 0, 1], a, b, share), i);
  }
  return out;
}

/** An attribute's winning opinion: one value, or samples in the stage's time codes. */
export class Attribute {
  constructor(
    private readonly valueAt: (index: number) => Value | undefined,
    /** Empty if it never changes. */
    readonly times: number[] = [],
    private readonly typeName = '',
  ) {}

  /** Numbers are interpolated, except whole ones. The first and last samples hold for ever. */
  at(time: number): Value | undefined {
    const { times, valueAt, typeName } = this;
    const next = partitionPoint(times.length, (index) => times[index] <= time);
    const before = valueAt(Math.max(next - 1, 0)) ?? undefined;
    if (next === 0 || next === times.length || times[next - 1] === time) return before;
    if (/^(u?int|bool|uchar)/.test(typeName)) return before;
    const after = valueAt(next);
    const share = (time - times[next - 1]) / (times[next] - times[next - 1]);
    if (typeof before === 'number' && typeof after === 'number') {
      return before + (after - before) * share;
    }
    const [from, to] = [asNumbers(before), asNumbers(after)];
    if (!from || from.length !== to?.length) return before;
    return blend(from, to, share, typeName.startsWith('quat'));
  }

  /** Nothing for a time at which it has no numbers. */
  numbersAt(times: number[]): (Numbers | undefined)[] {
    const { valueAt } = this;
    return times === this.times
      ? times.map((_, index) => asNumbers(valueAt(index)))
      : times.map((time) => asNumbers(this.at(time)));
  }
}
