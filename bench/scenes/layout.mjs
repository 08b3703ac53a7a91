const { cos, ceil, floor, PI } = Math;

/** The Park-Miller generator, so that every run draws the same scene. */
export function randomNumbers(seed = 12345) {
  return () => (seed = (seed * 16807) % 2147483647) / 2147483647;
}

export function hue(turns) {
  return [0, 1, 2].map((channel) => 0.42 + 0.38 * cos(2 * PI * (turns - channel / 3)));
}

export function onSquare(index, count) {
  const side = ceil(Math.sqrt(count));
  return [(index % side) - side / 2, 0, floor(index / side) - side / 2];
}

export function inBlock(index, count) {
  const side = ceil(Math.cbrt(count));
  return [index % side, floor(index / side ** 2), floor(index / side) % side];
}
