// Builds a model from a STEP or IGES file and the files that it refers to.
import { messageOf, TaosError } from '../../base/errors.js';
import { OwnFileError } from '../../base/lazy.js';
import type { ModelData } from '../../scene/model-data.js';
import { revealIfBlank } from '../blank/check.js';
import type { Download } from '../download.js';
import { textOf } from '../format.js';
import { rethrowLimit, type ReadContext } from '../model-reader.js';
import { normalizePath } from '../paths.js';
import { ModelBuilder, type CadFile } from './build-model.js';
import type { CadJob, CadResults } from './jobs.js';
import { isStep } from './sniff-cad.js';
import type { Body } from './structure.js';

/** The job's bytes are given away. */
export type RunJob = <Kind extends keyof CadResults>(
  job: CadJob<Kind>,
) => Promise<CadResults[Kind]>;

const MAX_WORKERS = 4;
/** For progress, tessellating counts as much as a download of so many bytes. */
const WORK_BYTES = 2 ** 23;
const MAX_NAMED_FILES = 5;

/** Does `work` on each item, in as many lanes as there may be workers. */
async function inLanes<Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
  const length = Math.min(MAX_WORKERS, globalThis.navigator?.hardwareConcurrency || 2);
  const queue = items.values();
  const lane = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length }, lane));
}

class Assembly {
  /** Why each file that is referred to could not be had. */
  readonly missing = new Map<string, string>();

  constructor(
    private readonly context: ReadContext,
    private readonly run: RunJob,
  ) {}

  async open(kind: 'step' | 'iges', bytes: Uint8Array, path: string): Promise<CadFile> {
    const { name, limits } = this.context;
    const label = path ? `${path.slice(0, 200)} of ${name}` : name;
    // The file's memory may be the page's own.
    const structure = await this.run({ kind, bytes: new Uint8Array(bytes), name: label, limits });
    return { path, structure, others: new Map() };
  }

  /** Fetches what `main` refers to, a level at a time. */
  async openOthers(main: CadFile): Promise<void> {
    const opened = new Map<string, Promise<CadFile | undefined>>();
    for (let level = [main], depth = 0; level.length > 0; depth++) {
      this.context.check('maxDepth', depth);
      const fresh: Promise<CadFile | undefined>[] = [];
      const links = level.flatMap(({ path: from, structure, others }) =>
        structure.definitions.map(async ({ file }) => {
          if (!file) return;
          const isAbsolute = /^([a-z][\w+.-]*:|[\\/])/i.test(file);
          const path = isAbsolute ? file : from.replace(/[^\\/]*$/, '') + file;
          const key = normalizePath(path);
          if (!opened.has(key)) {
            opened.set(key, this.#openOther(path));
            fresh.push(opened.get(key)!);
          }
          others.set(file, await opened.get(key));
        }),
      );
      await Promise.all(links);
      level = (await Promise.all(fresh)).filter((file) => !!file);
    }
  }

  /** Files come together, but are cut up in turn, since each job at a time takes a worker. */
  #turn: Promise<unknown> = Promise.resolve();

  async #openOther(path: string): Promise<CadFile | undefined> {
    const { context } = this;
    try {
      const bytes = await context.sibling(path, 0);
      if (!isStep(textOf(bytes))) throw new Error(`${path.slice(0, 200)} is not a STEP file.`);
      const opening = this.#turn.then(() => this.open('step', bytes, path));
      this.#turn = opening.catch(() => {});
      return await opening;
    } catch (error) {
      context.options.signal?.throwIfAborted();
      rethrowLimit(error);
      if (error instanceof OwnFileError) throw error;
      this.missing.set(path.slice(0, 200), messageOf(error));
      return undefined;
    }
  }

  async tessellate(bodies: Body[], onShare: (share: number) => void): Promise<void> {
    const { name, limits } = this.context;
    const exact = bodies.flatMap((body) =>
      body.shape instanceof Uint8Array ? [{ body, bytes: body.shape }] : [],
    );
    const total = exact.reduce((sum, { bytes }) => sum + bytes.length, 0);
    // The largest go first, so that the workers end together.
    exact.sort((a, b) => b.bytes.length - a.bytes.length);
    await inLanes(exact, async ({ body, bytes }) => {
      const share = bytes.length / total;
      body.shape = await this.run({ kind: 'body', bytes, name, limits });
      onShare(share);
    });
  }

  /** As a clause, if any file is missing. */
  describeMissing(): string | undefined {
    const paths = [...this.missing.keys()].sort();
    if (paths.length === 0) return undefined;
    const more = paths.length - MAX_NAMED_FILES;
    const names =
      paths.slice(0, MAX_NAMED_FILES).join(', ') + (more > 0 ? ` and ${more} more` : '');
    const reason = this.missing.get(paths[0])!.replace(/\.$/, '');
    return `its external parts could not be had: ${names}. Put them beside it, or export the assembly as one file (${reason})`;
  }
}

function emptyError(
  context: ReadContext,
  builder: ModelBuilder,
  isTessellated: boolean,
): TaosError {
  if (isTessellated) {
    const cause = 'its shapes are stored as triangles. Export it with exact geometry, or as glTF';
    return context.error('unsupported-extension', cause);
  }
  const cause =
    builder.bodies.length > 0
      ? 'none of its faces could be turned into triangles'
      : 'it has no solids or surfaces';
  return context.error('invalid-model', `it has nothing to draw: ${cause}`);
}

export async function assemble(
  kind: 'step' | 'iges',
  file: Download,
  context: ReadContext,
  run: RunJob,
): Promise<ModelData> {
  const { meter } = context.files;
  meter.outstanding += WORK_BYTES;
  const assembly = new Assembly(context, run);
  const main = await assembly.open(kind, await file.read(), '');
  await assembly.openOthers(main);

  const builder = new ModelBuilder(context);
  await context.run(builder.addTree(main));
  await assembly.tessellate(builder.bodies, (share) => {
    meter.outstanding -= share * WORK_BYTES;
    meter.advance(share * WORK_BYTES);
  });
  const model = await context.run(builder.addMeshes());

  const missing = assembly.describeMissing();
  if (model.meshes.length === 0) {
    if (missing) throw context.error('network', missing);
    throw emptyError(context, builder, !!main.structure.hasTessellated);
  }
  if (missing) context.warn('left-out', missing);
  await revealIfBlank(model, context);
  return model;
}
