import type { Clip, Track } from '../model-data.js';

interface Peak {
  time: number;
  /** How much further from zero the track is then than at its nearest. */
  rise: number;
}

function changesReach({ target }: Track): boolean {
  return (
    target.kind === 'morphWeight' || (target.kind === 'node' && target.property !== 'rotation')
  );
}

function peakOf({ times, values, interpolation }: Track): Peak {
  const stride = values.length / times.length;
  const size = interpolation === 'cubic' ? stride / 3 : stride;
  const first = (stride - size) / 2;
  let time = 0;
  let most = 0;
  let least = Infinity;
  for (let key = 0; key < times.length; key++) {
    let squared = 0;
    for (let i = 0; i < size; i++) squared += values[key * stride + first + i] ** 2;
    if (squared > most) time = times[key];
    most = Math.max(most, squared);
    least = Math.min(least, squared);
  }
  return { time, rise: Math.sqrt(most) - Math.sqrt(least) };
}

/**
 * At most `count` moments that show how far clips reach. Up to half are the peaks of the tracks that
 * change most, which may be brief, and the rest are spread evenly from the end back to the start.
 */
export function tellingTimes(clips: Clip[], count: number): number[] {
  const peaks = clips.flatMap(({ tracks }) => tracks.filter(changesReach).map(peakOf));
  const steepest = peaks.filter(({ rise }) => rise > 0).sort((a, b) => b.rise - a.rise);
  const times = [...new Set(steepest.map(({ time }) => time))].slice(0, count >> 1);
  const duration = clips.reduce((longest, clip) => Math.max(longest, clip.duration), 0);
  const gaps = count - times.length - 1;
  for (let i = 0; i <= gaps; i++) times.push(duration * (1 - i / Math.max(gaps, 1)));
  return [...new Set(times)];
}
