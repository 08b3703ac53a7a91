import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { type Bounds, centerOf, isEmpty, sizeOf } from '../../geometry/bounds.js';
import { Camera, type Lens } from '../../scene/camera.js';
import type { SceneNode } from '../../scene/node.js';
import type { Sphere } from './cascades.js';

/** In world space: of all that is visible, and of the part that framing covers. */
interface Casters {
  bounds: Bounds;
  framedBounds: Bounds;
}

/** A spot wider than this gets a cube of maps, since one map would be too stretched. */
const WIDEST_SPOT = (65 * Math.PI) / 180;
/** A cascade follows the view in so many steps across itself, and is drawn again only at each. */
const CASCADE_STEPS = 16;
/** Room beyond a cone or a cube's face for the filter's taps, in radians. */
const MARGIN = 0.06;
/** In the order that the shader picks them. */
const CUBE_FACES: Vec3[] = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
];

function radiusOf(bounds: Bounds): number {
  return Math.max(vec3.length(sizeOf(bounds)) / 2, 1e-9);
}

/** A large floor or backdrop gets a map of its own, so that it does not coarsen the content's. */
function regionsOf({ bounds, framedBounds }: Casters): Bounds[] {
  const separate = !isEmpty(framedBounds) && radiusOf(bounds) > 1.5 * radiusOf(framedBounds);
  return separate ? [framedBounds, bounds] : [bounds];
}

function needsCube({ light }: SceneNode): boolean {
  return light!.type === 'point' || light!.outerAngle > WIDEST_SPOT;
}

export function shadowMapCount(node: SceneNode, casters: Casters, cascades: Sphere[]): number {
  if (node.light!.type === 'directional') return cascades.length + regionsOf(casters).length;
  return needsCube(node) ? CUBE_FACES.length : 1;
}

function aimed(lens: Lens, position: Vec3, direction: Vec3): Camera {
  const camera = new Camera(lens).lookAt(direction).setPosition(position);
  camera.update();
  return camera;
}

/** Its size moves in steps and its centre in `steps` of whole texels, so edges hold still as things move. */
function directionalCamera(direction: Vec3, covered: Sphere, all: Bounds, steps: number): Camera {
  const halfHeight = 2 ** (Math.ceil(Math.log2(covered.radius * (1.05 + 1 / steps)) * 4) / 4);
  const reach = 2.1 * radiusOf(all);
  const lens: Lens = { type: 'orthographic', halfHeight, near: -reach, far: reach };
  const { worldMatrix } = aimed(lens, [0, 0, 0], direction);
  const step = (2 * halfHeight) / steps;
  const center = centerOf(all);
  for (const column of [0, 4]) {
    const axis = worldMatrix.slice(column, column + 3);
    const wanted = Math.round(vec3.dot(covered.center, axis) / step) * step;
    vec3.scaleAndAdd(center, center, axis, wanted - vec3.dot(center, axis));
  }
  return aimed(lens, center, direction);
}

/** One camera for each of a light's maps, the finest first. Only the cascades depend on the view. */
export function shadowCameras(
  node: SceneNode,
  casters: Casters,
  size: number,
  cascades: Sphere[],
): Camera[] {
  const { light, worldMatrix: m } = node;
  const direction: Vec3 = [-m[8], -m[9], -m[10]];
  if (light!.type === 'directional') {
    const { bounds } = casters;
    const regions = regionsOf(casters).map((it) => ({
      center: centerOf(it),
      radius: radiusOf(it),
    }));
    return [
      ...cascades.map((sphere) => directionalCamera(direction, sphere, bounds, CASCADE_STEPS)),
      ...regions.map((sphere) => directionalCamera(direction, sphere, bounds, size)),
    ];
  }
  const position: Vec3 = [m[12], m[13], m[14]];
  const near = Math.min(radiusOf(casters.bounds), light!.range || Infinity) * 1e-3;
  const lens = (halfAngle: number): Lens => ({
    type: 'perspective',
    fieldOfView: 2 * (halfAngle + MARGIN),
    near,
    far: Infinity,
  });
  if (!needsCube(node)) return [aimed(lens(light!.outerAngle), position, direction)];
  return CUBE_FACES.map((face) => aimed(lens(Math.PI / 4), position, face));
}
