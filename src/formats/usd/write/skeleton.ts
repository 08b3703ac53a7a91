import { mat4 } from 'gl-matrix';
import { identityMatrix } from '../../../base/vectors.js';
import type { Mesh } from '../../../geometry/mesh.js';
import type { SkinData } from '../../../scene/model-data.js';
import type { Capture } from '../../export/capture.js';
import { matrixOf } from '../../export/transforms.js';
import { Names, type Prim, type Value } from './prim.js';
import { POSE_LENGTH, type Timeline } from './timeline.js';

const LARGEST_HALF = 65504;

function halfOf(value: number): number {
  const size = Math.min(Math.abs(value), LARGEST_HALF);
  const exponent = Math.max(Math.floor(Math.log2(size)), -14);
  return (
    (value < 0 ? 0x8000 : 0) + ((exponent + 14) << 10) + Math.round(size * 2 ** (10 - exponent))
  );
}

/** One skin as a SkelRoot. Its skeleton has the joints and all nodes above them, as posed now. */
export class Skeleton {
  readonly root: Prim;
  readonly #skeleton: Prim;
  /** By node, each after its parent. */
  readonly #paths = new Map<number, string>();
  /** For each of the skin's joints, its place in the skeleton. */
  readonly #places: number[];
  readonly #shapeNames = new Names();
  /** Each blend shape, with its weight at each time. */
  readonly #shapes = new Map<string, number[]>();

  /** `parents` has -1 for a node at the top. */
  constructor(
    parent: Prim,
    { nodes }: Capture,
    parents: Int32Array,
    { joints, inverseBindMatrices }: SkinData,
    private readonly timeline: Timeline,
  ) {
    const names = new Names();
    const pathOf = (node: number): string => {
      if (!this.#paths.has(node)) {
        const above = parents[node] < 0 ? '' : `${pathOf(parents[node])}/`;
        this.#paths.set(node, above + names.claim(nodes[node].name || 'Joint'));
      }
      return this.#paths.get(node)!;
    };
    joints.forEach(pathOf);
    const places = new Map([...this.#paths.keys()].map((node, place) => [node, place]));
    this.#places = joints.map((joint) => places.get(joint)!);

    const [rest, bind] = [0, 1].map(() => new Float64Array(places.size * 16));
    for (const [node, place] of places) {
      rest.set(matrixOf(nodes[node]), place * 16);
      bind.set(identityMatrix(), place * 16);
    }
    this.#places.forEach((place, joint) => {
      const inverse = inverseBindMatrices.subarray(joint * 16, joint * 16 + 16);
      mat4.invert(bind.subarray(place * 16, place * 16 + 16), inverse);
    });
    this.root = parent.add('SkelRoot', 'Rig');
    const skeleton = (this.#skeleton = this.root.add('Skeleton', ''));
    skeleton.setUniform('token[]', 'joints', [...this.#paths.values()]);
    skeleton.setUniform('matrix4d[]', 'bindTransforms', bind);
    skeleton.setUniform('matrix4d[]', 'restTransforms', rest);
  }

  /** A mesh that is not `skinned` follows the first joint. `weights` are its targets' at each time. */
  bind(
    prim: Prim,
    mesh: Mesh,
    skinned: boolean,
    weights?: number[][],
    targetNames: string[] = [],
  ): void {
    const influences = skinned ? mesh.influences! : undefined;
    const vertexCount = mesh.attributes.position.length / 3;
    const joints = new Int32Array(influences?.joints ?? new Uint16Array(vertexCount));
    for (let at = 0; at < joints.length; at++) joints[at] = this.#places[joints[at]];
    const shares = influences?.weights ?? new Float32Array(vertexCount).fill(1);
    const layout = { interpolation: 'vertex', elementSize: influences?.perVertex ?? 1 } as const;
    prim.apiSchemas.push('SkelBindingAPI');
    prim.relate('skel:skeleton', [this.#skeleton]);
    prim.set('matrix4d', 'primvars:skel:geomBindTransform', identityMatrix());
    prim.set('int[]', 'primvars:skel:jointIndices', joints, layout);
    prim.set('float[]', 'primvars:skel:jointWeights', shares, layout);
    if (!weights) return;

    const shapes = (mesh.morphTargets ?? []).flatMap(({ position, normal }, target) => {
      if (!position) return [];
      const shape = prim.add('BlendShape', this.#shapeNames.claim(targetNames[target]));
      shape.setUniform('vector3f[]', 'offsets', position);
      if (normal) shape.setUniform('vector3f[]', 'normalOffsets', normal);
      this.#shapes.set(
        shape.name,
        weights.map((all) => all[target]),
      );
      return shape;
    });
    if (shapes.length === 0) return;
    prim.setUniform(
      'token[]',
      'skel:blendShapes',
      shapes.map(({ name }) => name),
    );
    prim.relate('skel:blendShapeTargets', shapes);
  }

  /** Call it once all meshes are bound. Joints that no clip moves stay at rest. */
  animate(): void {
    const { times, poses } = this.timeline;
    const moving = [...this.#paths.keys()].filter((node) => poses.has(node));
    if (moving.length + this.#shapes.size === 0) return;
    const animation = this.#skeleton.add('SkelAnimation', 'Animation');
    this.#skeleton.apiSchemas.push('SkelBindingAPI');
    this.#skeleton.relate('skel:animationSource', [animation]);
    const sample = (type: string, name: string, valueAt: (step: number) => Value): void => {
      const values = Array.from(times, (_, step) => valueAt(step));
      animation.set(type, name, undefined, { samples: { times, values } });
    };
    if (moving.length > 0) {
      const tracks = moving.map((node) => poses.get(node)!);
      const gather = (step: number, first: number, size: number): Float32Array =>
        new Float32Array(tracks.length * size).map(
          (_, at) => tracks[Math.floor(at / size)][step * POSE_LENGTH + first + (at % size)],
        );
      animation.setUniform(
        'token[]',
        'joints',
        moving.map((node) => this.#paths.get(node)!),
      );
      sample('float3[]', 'translations', (step) => gather(step, 0, 3));
      sample('quatf[]', 'rotations', (step) => gather(step, 3, 4));
      sample('half3[]', 'scales', (step) => Uint16Array.from(gather(step, 7, 3), halfOf));
    }
    if (this.#shapes.size > 0) {
      const tracks = [...this.#shapes.values()];
      animation.setUniform('token[]', 'blendShapes', [...this.#shapes.keys()]);
      sample('float[]', 'blendShapeWeights', (step) =>
        Float32Array.from(tracks, (track) => track[step]),
      );
    }
  }
}
