import { mat4, vec3 } from 'gl-matrix';
import type { Vec3 } from '../base/vectors.js';
import { cornerCountOf } from '../geometry/mesh.js';
import type { Light } from './light.js';
import type { Material } from './material.js';
import type { Part, SceneNode } from './node.js';
import { applyPose, copyCountOf, poseOf } from './pose.js';

// An estimate of the direct light on a model, without shadows. Call `update()` on the tree first.

/** A point that stands for a piece of surface. */
export interface SurfaceSample {
  position: Vec3;
  normal: Vec3;
  area: number;
  material: Material;
}

/** A light as it stood at one moment. */
export interface PlacedLight extends Light {
  position: Vec3;
  /** A unit vector against the way that the light travels. */
  axis: Vec3;
}

/** The steps of the R2 sequence, which spreads any number of points evenly over a square. */
const R2 = [0.7548776662, 0.569840291];
const GOLDEN = 0.6180339887;

const zero = (): Vec3 => [0, 0, 0];

/** Takes triangles at even steps, and weighs each sample by all the area that it stands for. */
function samplePart(node: SceneNode, part: Part, copy: number, count: number): SurfaceSample[] {
  const { mesh, material } = part;
  const pose = poseOf(node, part, copy);
  const facing = Math.sign(mat4.determinant(pose.matrices));
  const triangles = Math.floor(cornerCountOf(mesh) / 3);
  return Array.from({ length: count }, (_, i): SurfaceSample => {
    const first = 3 * Math.floor(((i + (((i + 1) * GOLDEN) % 1)) / count) * triangles);
    const [a, b, c] = [first, first + 1, first + 2].map((corner) =>
      applyPose(mesh, pose, new Float64Array(3), mesh.indices?.[corner] ?? corner),
    );
    const [u, v] = R2.map((step) => (0.5 + i * step) % 1);
    const position = vec3.lerp(zero(), a, vec3.lerp(zero(), b, c, v), Math.sqrt(u)) as Vec3;
    const normal = vec3.cross(zero(), vec3.sub(b, b, a), vec3.sub(c, c, a)) as Vec3;
    const area = (vec3.length(normal) / 2) * (triangles / count);
    vec3.scale(normal, vec3.normalize(normal, normal), facing);
    return { position, normal, area, material };
  });
}

/** About `budget` points on the visible triangles that light has an effect on. */
export function sampleSurfaces(root: SceneNode, budget: number): SurfaceSample[] {
  const copies: [SceneNode, Part, number][] = [];
  root.traverse((node) => {
    if (!node.worldVisible) return false;
    for (const part of node.shape?.parts ?? []) {
      if (part.mesh.topology !== 'triangles' || part.material.unlit) continue;
      for (let copy = copyCountOf(node, part); copy--;) copies.push([node, part, copy]);
    }
  });
  const stride = Math.ceil(copies.length / budget);
  const count = Math.ceil(budget / copies.length);
  return copies
    .flatMap((copy, i) => (i % stride ? [] : samplePart(...copy, count)))
    .filter(({ area }) => area > 0);
}

export function placeLight({ light, worldMatrix: m }: SceneNode): PlacedLight {
  const axis = vec3.normalize(zero(), [m[8], m[9], m[10]]) as Vec3;
  return { ...light!, color: [...light!.color], position: [m[12], m[13], m[14]], axis };
}

const toLight = zero();

/**
 * The lux in the strongest channel, as KHR_lights_punctual has it, on the brighter of a surface's
 * drawn sides. Without a normal, it faces each light. `scale` multiplies all distances.
 */
export function illuminanceAt(
  { position, normal, material }: Partial<SurfaceSample> & { position: Vec3 },
  lights: PlacedLight[],
  scale: number,
): number {
  let front = 0;
  let back = 0;
  for (const light of lights) {
    let lux = light.intensity * Math.max(...light.color);
    if (light.type === 'directional') vec3.copy(toLight, light.axis);
    else {
      const distance = scale * vec3.length(vec3.sub(toLight, light.position, position));
      if (!distance) continue;
      vec3.normalize(toLight, toLight);
      lux *= Math.max(1 - (distance / light.range) ** 4, 0) / distance ** 2;
    }
    if (light.type === 'spot') {
      const outer = Math.cos(light.outerAngle);
      const width = Math.max(Math.cos(light.innerAngle) - outer, 1e-3);
      lux *= Math.min(Math.max((vec3.dot(toLight, light.axis) - outer) / width, 0), 1) ** 2;
    }
    const cosine = normal ? vec3.dot(normal, toLight) : 1;
    if (cosine > 0) front += lux * cosine;
    else back -= lux * cosine;
  }
  return material?.doubleSided ? Math.max(front, back) : front;
}
