import type { Matrix } from '../base/vectors.js';
import type { Mesh } from '../geometry/mesh.js';
import type { SceneNode, Skin } from './node.js';
import { instanceMatrixOf, jointMatricesOf, morphsOf, skinOf, type Pose } from './pose.js';

/** A part as it stood at one moment. Later changes to the scene leave it alone. */
export interface FramedPart {
  mesh: Mesh;
  /** Its node's world matrix. */
  matrix: Matrix;
  instances: Float32Array | undefined;
  /** A skin's matrices, which take the place of the two above. */
  joints: Float64Array | undefined;
  morphs: Pose['morphs'];
}

/** Gives the parts to frame in place of those below a node, or nothing to have them taken as they are. */
export type StandIn = (node: SceneNode) => FramedPart[] | undefined;

/** By the root of each animated model. `asPosed` asks for the present pose rather than that at rest. */
export const animatedParts = new WeakMap<
  SceneNode,
  (asPosed: boolean) => FramedPart[] | undefined
>();

export function copiesOf({ instances }: FramedPart): number {
  return instances ? instances.length / 16 : 1;
}

/** From mesh to world space. Valid until the next call. */
export function matrixOfCopy({ matrix, instances }: FramedPart, copy: number): Matrix {
  return instances ? instanceMatrixOf(matrix, instances, copy) : matrix;
}

/** The visible, framed parts at and below `root`. */
export function framedParts(root: SceneNode, standIn?: StandIn): FramedPart[] {
  const parts: FramedPart[] = [];
  const palettes = new Map<Skin | undefined, Float64Array>();
  root.update();
  root.traverse((node) => {
    if (!node.framed || !node.worldVisible || node.decoration) return false;
    const others = node === root ? undefined : standIn?.(node);
    for (const part of others ?? []) parts.push(part);
    if (others || !node.shape) return !others;
    const matrix: Matrix = new Array(16);
    for (let i = 0; i < 16; i++) matrix[i] = node.numbers[node.offset + i];
    for (const part of node.shape.parts) {
      const skin = skinOf(node, part);
      if (skin && !palettes.has(skin)) palettes.set(skin, jointMatricesOf(skin));
      const instances = skin ? undefined : node.shape.instances;
      const morphs = morphsOf(node, part);
      parts.push({ mesh: part.mesh, matrix, instances, joints: palettes.get(skin), morphs });
    }
  });
  return parts;
}

/** What a camera should hold: animated models at rest, or `asPosed`, unless a clip outgrows that. */
export function partsToFrame(root: SceneNode, asPosed: boolean): FramedPart[] {
  return framedParts(root, (node) => animatedParts.get(node)?.(asPosed));
}
