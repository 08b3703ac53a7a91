// Images and meshes without their own colours, for a node's `color` to take their place.
import { entryOf } from '../../base/maps.js';
import { lazy } from '../../base/lazy.js';
import type { Mesh } from '../../geometry/mesh.js';
import { alphaMaps } from '../../scene/picking/coverage.js';
import type { TextureImage } from '../../scene/texture.js';

const whiteImages = new WeakMap<TextureImage, TextureImage>();
const whiteMeshes = new WeakMap<Mesh, Mesh>();
const plainMeshes = new WeakMap<Mesh, Mesh>();

/** White, with the image's alpha. It follows a canvas or a video. */
export function whitenedImage(image: TextureImage): TextureImage {
  const white = entryOf(whiteImages, image, () => ({
    name: image.name,
    remote: image.remote,
    get version() {
      return image.version;
    },
    async decode(target) {
      const { whiten } = await lazy(() => import('../content/alpha-reader.js'));
      return whiten(await image.decode({ ...target, compressions: [] }), target.maxSize);
    },
  }));
  // Nested colours whiten it again.
  whiteImages.set(white, white);
  const alphaMap = alphaMaps.get(image);
  if (alphaMap) alphaMaps.set(white, alphaMap);
  return white;
}

const withRgb = (colors: Float32Array, rgb: number): Float32Array =>
  colors.map((value, i) => (i % 4 === 3 ? value : rgb));

/** With `keepsAlpha` its vertices are white, and otherwise they have no colours. */
export function uncoloredMesh(mesh: Mesh, keepsAlpha: boolean): Mesh {
  const { color, ...attributes } = mesh.attributes;
  if (!color) return mesh;
  if (!keepsAlpha) return entryOf(plainMeshes, mesh, () => ({ ...mesh, attributes }));
  return entryOf(whiteMeshes, mesh, () => ({
    ...mesh,
    attributes: { ...attributes, color: withRgb(color, 1) },
    morphTargets: mesh.morphTargets?.map((target) =>
      target.color ? { ...target, color: withRgb(target.color, 0) } : target,
    ),
  }));
}
