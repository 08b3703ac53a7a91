// The files of a 3MF, which is a zip under the Open Packaging Conventions.
import type { Sliced } from '../../base/sliced.js';
import { normalizePath } from '../paths.js';
import type { Reading } from '../reading.js';
import { unescapeUri } from '../unescape-uri.js';
import type { ZipArchive, ZipEntry } from '../zip/archive.js';
import { readPart } from './part-reader.js';
import type { ModelPart } from './resources.js';
import { visitTags } from './xml.js';

const PNG_COLOR_TYPE = 25;
/** A PNG's tRNS chunk comes before its pixels. */
const PNG_HEADER_BYTES = 2 ** 14;

/** Writers differ on whether a part's name is escaped in the zip, in its references or in both. */
const keyOf = (path: string): string => normalizePath(unescapeUri(path));

export class Package {
  readonly #entries: Map<string, ZipEntry>;
  readonly #alphas = new Map<string, boolean>();
  readonly #parts = new Map<ZipEntry, ModelPart>();

  constructor(
    private readonly archive: ZipArchive,
    private readonly reading: Reading,
  ) {
    this.#entries = new Map(archive.entries.map((entry) => [keyOf(entry.path), entry]));
  }

  find(path: string): ZipEntry | undefined {
    return this.#entries.get(keyOf(path));
  }

  *rootPart(): Sliced<ModelPart> {
    const relationships = this.archive.find('_rels/.rels');
    let root: ZipEntry | undefined;
    yield* visitTags(relationships ? this.archive.pieces(relationships) : [], {
      open: (tag) => {
        const type = tag.text('Type') ?? '';
        if (type.endsWith('/3dmodel')) root ??= this.find(tag.text('Target') ?? '');
        if (!type.endsWith('/keystore')) return;
        throw this.reading.error('unsupported-extension', 'it is a 3MF whose content is encrypted');
      },
    });
    root ??= this.find('3D/3dmodel.model');
    if (!root) throw this.reading.error('invalid-model', 'it is a 3MF with no root model part');
    return yield* this.part(root);
  }

  *part(entry: ZipEntry): Sliced<ModelPart> {
    const part = this.#parts.get(entry) ?? (yield* readPart(this.archive, entry, this.reading));
    this.#parts.set(entry, part);
    return part;
  }

  /** Whether an image may have see-through pixels. 3MF allows only PNG and JPEG. */
  hasAlpha(path: string): boolean {
    if (!this.#alphas.has(path)) {
      const entry = this.find(path);
      const head = entry ? this.archive.head(entry, PNG_HEADER_BYTES) : new Uint8Array();
      const text = new TextDecoder().decode(head);
      const isPng = text.startsWith('PNG', 1);
      this.#alphas.set(path, isPng && (head[PNG_COLOR_TYPE] >= 4 || text.includes('tRNS')));
    }
    return this.#alphas.get(path)!;
  }
}
