import { randomNumbers } from '../../bench/scenes/layout.mjs';
import { ball } from '../../bench/scenes/surfaces.mjs';

const [COLUMNS, ROWS] = [120, 60];

/** A scan of a ball of radius 1, with noise of up to `roughness`, and a sharp `ridge` about its equator. */
export function roughBall(roughness, ridge = 0) {
  const random = randomNumbers();
  const noise = new Map();
  return ball(COLUMNS, ROWS, (polar, angle) => {
    // The seam is asked for twice.
    const key = `${polar} ${angle}`;
    if (!noise.has(key)) noise.set(key, (2 * random() - 1) * roughness * Math.sin(polar));
    const fromEquator = Math.abs(polar - Math.PI / 2);
    return fromEquator < 0.01 && ridge ? 1 + ridge : 1 + noise.get(key);
  });
}
