import { messageOf } from '../../base/errors.js';
import { entryOf } from '../../base/maps.js';
import { TimeSlicer } from '../../base/time-slicer.js';
import { indicesOf } from '../../geometry/indices.js';
import { findCreases } from '../../geometry/linework/background.js';
import { ribbonsOf } from '../../geometry/linework/ribbons.js';
import { edgesOf, vertexCountOf, type Mesh } from '../../geometry/mesh.js';
import type { Stage } from '../stage.js';

const creases = new WeakMap<Mesh, Map<number, Mesh>>();
const wideLines = new WeakMap<Mesh, Mesh>();

/** Of the angles that a mesh was drawn for before, so many are kept: the nodes that share it may differ. */
const MOST_ANGLES = 3;

/** The ribbons for a stage's meshes. Those that are asked for and missing are made by `fill()`. */
export class RibbonCache {
  #missingCreases = new Map<Mesh, Set<number>>();
  #missingLines = new Set<Mesh>();
  #busy = false;

  constructor(
    private readonly stage: Stage,
    private readonly onFilled: () => void,
  ) {}

  /** One for another angle stands in while this one is made. */
  creasesOf(mesh: Mesh, angle: number): Mesh | undefined {
    const known = creases.get(mesh);
    if (!known?.has(angle)) entryOf(this.#missingCreases, mesh, () => new Set()).add(angle);
    return known?.get(angle) ?? [...(known?.values() ?? [])].at(-1);
  }

  /** A mesh's lines, or the sides of its triangles. */
  linesOf(mesh: Mesh): Mesh | undefined {
    if (!wideLines.has(mesh)) this.#missingLines.add(mesh);
    return wideLines.get(mesh);
  }

  /** While it is busy, what was asked for is forgotten: it will be asked for again after `onFilled`. */
  fill(): void {
    const jobs = [...this.#missingCreases].flatMap(([mesh, angles]) =>
      [...angles].map((angle) => ({ mesh, angle })),
    );
    const lines = [...this.#missingLines];
    this.#missingCreases = new Map();
    this.#missingLines = new Set();
    if (this.#busy || jobs.length + lines.length === 0) return;
    this.#busy = true;
    const finish = (): void => {
      this.#busy = false;
      this.onFilled();
    };
    const fail = (error: unknown): void => {
      this.stage.warn({ code: 'left-out', message: `Edges are not shown. ${messageOf(error)}` });
      this.stage.retryLater(finish);
    };
    this.stage.track(Promise.all([makeCreases(jobs), makeLines(lines)]).then(finish, fail));
  }
}

async function makeCreases(jobs: { mesh: Mesh; angle: number }[]): Promise<void> {
  const found = await findCreases(jobs);
  for (const { mesh } of jobs) {
    const known = entryOf(creases, mesh, () => new Map());
    for (const angle of [...known.keys()].slice(0, -MOST_ANGLES)) known.delete(angle);
  }
  jobs.forEach(({ mesh, angle }, i) => creases.get(mesh)!.set(angle, found[i]));
}

async function makeLines(meshes: Mesh[]): Promise<void> {
  const slicer = new TimeSlicer();
  for (const mesh of meshes) {
    const corners = indicesOf(mesh);
    const ends = mesh.topology === 'lines' ? corners : edgesOf(corners, vertexCountOf(mesh));
    wideLines.set(mesh, await slicer.run(ribbonsOf(mesh, ends)));
  }
}
