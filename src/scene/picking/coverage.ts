import type { Vec3 } from '../../base/vectors.js';
import { VERTEX_ATTRIBUTES, type AttributeName } from '../../geometry/attributes.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { Part, SceneNode } from '../node.js';
import type { TextureImage } from '../texture.js';
import type { AlphaMap } from './alpha-map.js';

// Whether a point of a triangle is drawn, as shaders/raster/fragment.wgsl decides it.

/** An image that gives no map counts as opaque, as one does that is left out of the picture. */
export const alphaMaps = new WeakMap<TextureImage, () => AlphaMap | undefined>();

/** A blended surface this faint cannot be seen. Compression leaves as much in texels that were clear. */
const INVISIBLE = 0.01;

export function verticesOf({ indices }: Mesh, triangle: number): Vec3 {
  return [0, 1, 2].map((k) => indices?.[triangle * 3 + k] ?? triangle * 3 + k) as Vec3;
}

/** `u` and `v` are the weights of the triangle's second and third corners. */
export function isDrawnAt(
  { morphWeights }: SceneNode,
  { mesh, material }: Part,
  triangle: number,
  { u, v }: { u: number; v: number },
): boolean {
  if (material.alphaMode === 'opaque') return true;
  const [a, b, c] = verticesOf(mesh, triangle);
  const read = (name: AttributeName, component: number): number | undefined => {
    const { components } = VERTEX_ATTRIBUTES[name];
    const blend = (values: Float32Array): number => {
      const at = (vertex: number): number => values[vertex * components + component];
      return at(a) + (at(b) - at(a)) * u + (at(c) - at(a)) * v;
    };
    const values = mesh.attributes[name];
    if (!values) return undefined;
    return (mesh.morphTargets ?? []).reduce(
      (sum, { [name]: offsets }, i) =>
        sum + (offsets && morphWeights[i] ? blend(offsets) * morphWeights[i] : 0),
      blend(values),
    );
  };

  let alpha = material.baseColor[3] * (read('color', 3) ?? 1);
  const texture = material.textures.baseColor;
  const map = texture && alphaMaps.get(texture.image)?.();
  if (map) {
    const set = `uv${texture.uvSet}` as AttributeName;
    alpha *= map.sample(texture, read(set, 0) ?? 0, read(set, 1) ?? 0);
  }
  return !(alpha < (material.alphaMode === 'mask' ? material.alphaCutoff : INVISIBLE));
}
