import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { centerOf, sizeOf } from '../../geometry/bounds.js';
import { project } from '../content/view-rays.js';
import type { Viewer } from '../viewer/viewer.js';
import { lengthText } from './numbers.js';
import { Rule } from './rule.js';

const NAMES = ['Width', 'Height', 'Depth'];
/** How far the rules stand off from the content, as a share of its longest side. */
const GAP = 0.03;
/** A rule that is seen this nearly end on, or is this short, would be only a label. In CSS pixels. */
const SHORTEST = 6;

/** Rules along three edges of the content's box: two at its foot on the camera's side, and one beside it. */
export class Dimensions {
  readonly #viewer: Viewer;
  readonly #rules: Rule[];
  readonly #names: string[] = [];

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    this.#rules = NAMES.map(() => Rule.inOverlay(viewer.stage, 'dimension'));
    viewer.stage.on('frame', () => this.#layOut());
  }

  #layOut(): void {
    const { stage, camera } = this.#viewer;
    if (!stage.values.dimensions) return this.#rules.forEach((rule) => rule.show([], ''));
    const { bounds } = camera.framing;
    const size = sizeOf(bounds);
    const center = centerOf(bounds);
    const longest = Math.max(...size);
    const [x, , z] = vec3.subtract([0, 0, 0], stage.camera.position, center);
    const [nearX, nearZ] = [x < 0 ? -1 : 1, z < 0 ? -1 : 1];
    // Seen from the front or the back, the upright stands at the side whose depth is shown, further back.
    const upright = Math.abs(z) > Math.abs(x) ? [nearX, 0, -nearZ] : [-nearX, 0, nearZ];
    [[0, -1, nearZ], upright, [nearX, -1, 0]].forEach((sides, axis) => {
      const ends = [-1, 1].map(
        (end) =>
          center.map((middle, i) =>
            i === axis
              ? middle + (end * size[i]) / 2
              : middle + sides[i] * (size[i] / 2 + (i === 1 ? 0 : GAP * longest)),
          ) as Vec3,
      );
      const [a, b] = ends.map((end) => project(stage, end, [0, 0, 0]));
      const rule = this.#rules[axis];
      const name = stage.values.a11y[NAMES[axis].toLowerCase()] ?? NAMES[axis];
      if (name !== this.#names[axis]) rule.name.textContent = `${(this.#names[axis] = name)} `;
      const shows =
        size[axis] > 0 &&
        (Math.hypot(a[0] - b[0], a[1] - b[1]) > SHORTEST || size[axis] < longest / 10);
      rule.show(shows ? ends : [], lengthText(stage, size[axis], longest));
    });
  }
}
