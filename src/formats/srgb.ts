/** From an sRGB-encoded level to a linear one, both from 0 to 1. */
export function linearFromSrgb(level: number): number {
  return level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4;
}

export const LINEAR_FROM_SRGB_BYTE = new Float32Array(256).map((_, byte) =>
  linearFromSrgb(byte / 255),
);
