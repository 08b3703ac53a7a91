import { Camera as ThreeCamera, Vector3 } from 'three';
import type { Vec3, Vec4 } from '../../base/vectors.js';
import { type Bounds, isEmpty } from '../../geometry/bounds.js';
import type { Camera } from '../../scene/camera.js';

export const WHOLE_PICTURE: Readonly<Vec4> = [0, 0, 1, 1];
/** Room before and behind the content, as a share of its distance. */
const DEPTH_MARGIN = 0.05;
/** With 24 bits of depth, a near plane closer than this share of the far one makes faces fight. */
const LEAST_NEAR = 1e-5;
/** Yet it takes no more than this share of any content's depth, such as a ring's on a vast floor. */
const MOST_CLIPPED = 0.1;

const UNSCALED = new Vector3(1, 1, 1);

/** three's camera, with matrices that are set from outside. */
export class Eye extends ThreeCamera {
  isOrthographicCamera = false;
  /** The part of the whole picture that is drawn: its centre and half size, in clip units. */
  region = WHOLE_PICTURE;
  override matrixWorldAutoUpdate = false;

  /** `world` is the eye's matrix, without scale. Positions are measured from `origin`. */
  place(world: ArrayLike<number>, origin: Readonly<Vec3>): void {
    this.matrixWorld.fromArray(world).decompose(this.position, this.quaternion, this.scale);
    this.position.set(world[12] - origin[0], world[13] - origin[1], world[14] - origin[2]);
    this.matrixWorld.compose(this.position, this.quaternion.normalize(), UNSCALED);
    this.matrixWorldInverse.copy(this.matrixWorld).invert();
  }

  /** WebGL's depth is coarse, so the near and far planes close in on `contents`, if there are any. */
  follow(
    { worldMatrix, lens }: Camera,
    origin: Readonly<Vec3>,
    aspect: number,
    contents: Bounds[] = [],
    region = WHOLE_PICTURE,
  ): void {
    this.place(worldMatrix, origin);
    this.region = region;
    this.isOrthographicCamera = lens.type === 'orthographic';
    const ranges = contents.filter((it) => !isEmpty(it)).map((it) => this.#depthsOf(it, origin));
    const [nearest, farthest] = [Math.min(...ranges.flat()), Math.max(...ranges.flat())];
    const leastReach = Math.min(...ranges.map(([near, far]) => Math.max(-near, far)));
    const margin = DEPTH_MARGIN * Math.max(Math.abs(farthest), farthest - nearest);
    let far = Math.min(lens.far, farthest + margin);
    let near = Math.max(lens.near, nearest - margin);
    if (lens.type === 'perspective')
      near = Math.max(near, Math.min(far * LEAST_NEAR, leastReach * MOST_CLIPPED));
    if (!(near < far)) {
      near = lens.near;
      far = lens.far < Infinity ? lens.far : near / LEAST_NEAR;
    }

    const up =
      lens.type === 'orthographic' ? lens.halfHeight : near * Math.tan(lens.fieldOfView / 2);
    const across = up * aspect * (region[3] / region[2]);
    const [x, y, width, height] = region;
    const make = lens.type === 'orthographic' ? 'makeOrthographic' : 'makePerspective';
    this.projectionMatrix[make](
      (x - width) * across,
      (x + width) * across,
      (y + height) * up,
      (y - height) * up,
      near,
      far,
    );
    this.projectionMatrixInverse.copy(this.projectionMatrix).invert();
  }

  /** Of a box's nearest and farthest corners. */
  #depthsOf({ min, max }: Bounds, origin: Readonly<Vec3>): [number, number] {
    const m = this.matrixWorld.elements;
    let [near, far] = [0, 0];
    for (let axis = 0; axis < 3; axis++) {
      const [a, b] = [min, max].map((it) => (m[12 + axis] + origin[axis] - it[axis]) * m[8 + axis]);
      near += Math.min(a, b);
      far += Math.max(a, b);
    }
    return [near, far];
  }
}
