export interface Keyframe {
  /** How long the way to this value takes, relative to the other keyframes. */
  frames: number;
  value: number;
  ease?: (fraction: number) => number;
}

/** How one number changes over time. */
export interface Path {
  initialValue: number;
  keyframes: Keyframe[];
}

function easeInOut(fraction: number): number {
  return fraction < 0.5 ? 2 * fraction ** 2 : 1 - 2 * (1 - fraction) ** 2;
}

/** The path's value at `fraction` of its whole length. */
export function valueAt({ initialValue, keyframes }: Path, fraction: number): number {
  let left = fraction * keyframes.reduce((sum, { frames }) => sum + frames, 0);
  let from = initialValue;
  for (const { frames, value, ease = easeInOut } of keyframes) {
    if (left < frames) return from + (value - from) * ease(left / frames);
    left -= frames;
    from = value;
  }
  return from;
}
