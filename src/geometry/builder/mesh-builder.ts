import { vec3 } from 'gl-matrix';
import { runToEnd } from '../../base/sliced.js';
import type { Vec3 } from '../../base/vectors.js';
import { checkCounts, checkRange, checkSizes, checkVectors } from '../checks.js';
import { between, combine, unit } from '../math.js';
import { cornerCountOf, vertexCountOf, type Mesh, type Submesh } from '../mesh.js';
import { withTangents } from '../mikktspace.js';
import { attempt, refuse, unwrap, type GeometryError, type Result } from '../result.js';
import { box } from '../solids/box.js';
import { capsule } from '../solids/capsule.js';
import { cylinder } from '../solids/cylinder.js';
import { uprightFrame } from '../solids/path.js';
import { sphere } from '../solids/sphere.js';
import { sweep, type Points3 } from '../solids/sweep.js';
import { readMesh, type MeshInput } from '../validate.js';
import { flatShaded } from '../vertices.js';
import { blobMesh, type SurfaceFunction } from './blob.js';
import { merge } from './merge.js';
import { painted, readColor, type Color, type Paint } from './paint.js';
import { placed, readTriple, type Placement } from './placement.js';
import { facing, quadMesh, readQuad, towardsCenter } from './quad.js';

type Point = Readonly<Vec3>;

const DEFAULT_SEGMENTS = 24;

/**
 * Merges many parts into one mesh, and so into one draw. Calls chain. A call with a bad parameter
 * changes nothing, and `build()` reports it until `dropRejected()`.
 */
export class MeshBuilder {
  readonly #parts: Mesh[] = [];
  readonly #paint: Paint = {};
  readonly #submeshes: Submesh[] = [];
  readonly #rejected: GeometryError[] = [];
  #openSubmesh?: Submesh;
  #cornerCount = 0;

  /** The errors of the calls that were refused, oldest first. */
  get rejected(): readonly GeometryError[] {
    return this.#rejected;
  }

  /** Forgets the refused calls. Everything else is kept, so the build can go on. */
  dropRejected(): this {
    this.#rejected.length = 0;
    return this;
  }

  /** The mesh so far. The builder stays as it is, whether or not this succeeds. */
  build(): Result<Mesh> {
    if (this.#rejected.length > 0) return { ok: false, error: this.#rejected[0] };
    return attempt(() => {
      if (this.#parts.length === 0) refuse('parts', 0, 'must number at least 1');
      const mesh = merge(this.#parts);
      const submeshes = this.#submeshes.filter(({ count }) => count > 0);
      if (submeshes.length > 0) mesh.submeshes = submeshes.map((submesh) => ({ ...submesh }));
      return mesh;
    });
  }

  /** Multiplies the material's base colour. This and the next four hold until unset with null. */
  color(color: Color | null): this {
    return this.#try(
      () => (this.#paint.color = color === null ? undefined : readColor('color', color)),
    );
  }

  /** Replaces the material's roughness. */
  roughness(roughness: number | null): this {
    return this.#setShare('roughness', roughness);
  }

  /** Adds to the material's grain, which mottles the brightness. */
  grain(grain: number | null): this {
    return this.#setShare('grain', grain);
  }

  /** Adds to the material's relief, which tilts the normal. */
  relief(relief: number | null): this {
    return this.#setShare('relief', relief);
  }

  /** Binds parts rigidly to a joint of a skin. Once any part is bound, the others are on joint 0. */
  joint(joint: number | null): this {
    return this.#try(() => {
      if (joint !== null) {
        checkCounts(0, { joint });
        checkRange(0, 0xffff, { joint });
      }
      this.#paint.joint = joint ?? undefined;
    });
  }

  /** Starts a submesh, which holds the parts that follow. */
  submesh(name?: string): this {
    this.#openSubmesh = { name, start: this.#cornerCount, count: 0 };
    this.#submeshes.push(this.#openSubmesh);
    return this;
  }

  /** Triangles from raw arrays. Missing normals are flat, and missing tangents are computed. */
  raw(
    attributes: MeshInput['attributes'],
    indices?: ArrayLike<number>,
    submeshes?: Submesh[],
  ): this {
    return this.mesh({ attributes, indices, submeshes });
  }

  /** A copy of a triangle mesh. */
  mesh(mesh: MeshInput, placement?: Placement): this {
    return this.#try(() => this.#add(mesh, placement));
  }

  /** The corners run counter-clockwise from the image's bottom left, as seen from the front. */
  quad(a: Point, b: Point, c: Point, d: Point): this {
    return this.#try(() => this.#add(quadMesh(readQuad([a, b, c, d]))));
  }

  /** A quad that faces up, whichever way its corners run. */
  groundQuad(a: Point, b: Point, c: Point, d: Point): this {
    return this.#try(() => {
      const quad = facing(readQuad([a, b, c, d]), [0, 1, 0]);
      this.#add(quadMesh(quad ?? refuse('corners', [a, b, c, d], 'must not be vertical')));
    });
  }

  /** A quad that faces away from the point `inside`, whichever way its corners run. */
  wallQuad(a: Point, b: Point, c: Point, d: Point, inside: Point): this {
    return this.#try(() => {
      const given = readQuad([a, b, c, d]);
      checkVectors(3, { inside });
      const quad = facing(given, towardsCenter(given, inside));
      this.#add(quadMesh(quad ?? refuse('inside', inside, "must lie off the quad's plane")));
    });
  }

  box(center: Point, size: number | Point): this {
    return this.turnedBox(center, size, [0, 0, 1]);
  }

  /** A box whose +Z face looks along `forward`, and whose top stays as nearly up as it can. */
  turnedBox(center: Point, size: number | Point, forward: Point): this {
    return this.#try(() => {
      checkVectors(3, { center, forward });
      const sizes = readTriple('size', size);
      if (Math.min(...sizes) <= 0) refuse('size', size, 'must be greater than 0');
      if (!vec3.length(forward)) refuse('forward', forward, 'must have a direction');
      const { x, y, z } = uprightFrame(unit(forward));
      this.#add(unwrap(box(...sizes)), { basis: [x, y, z], offset: center });
    });
  }

  sphere(center: Point, radius: number, segments = DEFAULT_SEGMENTS): this {
    return this.#try(() => {
      checkRound({ center }, radius, segments);
      this.#add(unwrap(sphere(radius, segments)), { offset: center });
    });
  }

  /** `from` and `to` are the centres of its lids. */
  cylinder(from: Point, to: Point, radius: number, segments = DEFAULT_SEGMENTS): this {
    return this.#try(() => {
      checkRound({ from, to }, radius, segments);
      const height = vec3.distance(from, to);
      if (height === 0) refuse('to', to, 'must differ from the other end');
      this.#add(unwrap(cylinder(radius, radius, height, segments)), spanning(from, to));
    });
  }

  /** `from` and `to` are the centres of its round ends. */
  capsule(from: Point, to: Point, radius: number, segments = DEFAULT_SEGMENTS): this {
    return this.#try(() => {
      checkRound({ from, to }, radius, segments);
      const mesh = capsule(radius, vec3.distance(from, to), Math.ceil(segments / 4), segments);
      this.#add(unwrap(mesh), spanning(from, to));
    });
  }

  /** A lump whose radius and colour vary over it. Its normals follow the function, not the mesh. */
  blob(
    center: Point,
    radius: SurfaceFunction<number>,
    color?: SurfaceFunction<Color>,
    segments = 2 * DEFAULT_SEGMENTS,
  ): this {
    return this.#try(() => {
      checkVectors(3, { center });
      checkCounts(3, { segments });
      this.#add(blobMesh(radius, color, segments), { offset: center });
    });
  }

  /** A tube with lids that follows a path without twisting. */
  tube(points: Points3, radius: number, segments = DEFAULT_SEGMENTS): this {
    return this.#try(() => {
      checkRound({}, radius, segments);
      // Null is refused, where undefined would give the default path.
      this.#add(unwrap(sweep(points ?? null, radius, segments)));
    });
  }

  #try(change: () => unknown): this {
    const result = attempt(change);
    if (!result.ok) this.#rejected.push(result.error);
    return this;
  }

  #setShare(field: 'roughness' | 'grain' | 'relief', value: number | null): this {
    return this.#try(() => {
      if (value !== null) checkRange(0, 1, { [field]: value });
      this.#paint[field] = value ?? undefined;
    });
  }

  #add(input: MeshInput, placement?: Placement): void {
    // The copy keeps the build safe from later changes to the caller's arrays.
    const mesh = completed(structuredClone(readMesh(input)));
    const part = painted(placed(mesh, placement), this.#paint);
    if (this.#openSubmesh) this.#openSubmesh.count += cornerCountOf(part);
    for (const submesh of part.submeshes ?? []) {
      this.#submeshes.push({ ...submesh, start: submesh.start + this.#cornerCount });
    }
    this.#parts.push(part);
    this.#cornerCount += cornerCountOf(part);
  }
}

function checkRound(points: Record<string, Point>, radius: number, segments: number): void {
  checkVectors(3, points);
  checkSizes({ radius });
  checkCounts(3, { segments });
}

/** Lays a shape that stands along Y between two points. */
function spanning(from: Point, to: Point): Placement {
  const { x, y, z } = uprightFrame(
    vec3.distance(from, to) > 0 ? unit(between(from, to)) : [0, 1, 0],
  );
  return { basis: [x, z, combine([y, -1])], offset: combine([from, 0.5], [to, 0.5]) };
}

/** The mesh with the normals, UVs and tangents that every part of a build has. */
function completed(mesh: Mesh): Mesh {
  if (mesh.topology !== 'triangles') refuse('topology', mesh.topology, 'must be triangles');
  if (mesh.morphTargets?.length) refuse('morphTargets', mesh.morphTargets, 'cannot be merged');
  if (!mesh.attributes.normal) mesh = runToEnd(flatShaded(mesh));
  mesh.attributes.uv0 ??= new Float32Array(vertexCountOf(mesh) * 2);
  return mesh.attributes.tangent ? mesh : runToEnd(withTangents(mesh, 0));
}
