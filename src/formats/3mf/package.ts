// The files of a 3MF, which is a zip under the Open Packaging Conventions.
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
  readonly #alphas = new Map<ZipEntry | undefined, boolean>();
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

  async rootPart(): Promise<ModelPart> {
    const relationships = this.archive.find('_rels/.rels');
    let root: ZipEntry | undefined;
    await visitTags(relationships ? this.archive.pieces(relationships) : [], {
      open: (tag) => {
        const type = tag.text('Type') ?? '';
        if (type.endsWith('/3dmodel')) root ??= this.find(tag.text('Target') ?? '');
        if (!type.endsWith('/keystore')) return;
        throw this.reading.error('unsupported-extension', 'it is a 3MF whose content is encrypted');
      },
    });
    root ??= this.find('3D/3dmodel.model');
    if (!root) throw this.reading.error('invalid-model', 'it is a 3MF with no root model part');
    return this.part(root);
  }

  async part(entry: ZipEntry): Promise<ModelPart> {
    const known = this.#parts.get(entry);
    if (known) return known;
    const part = await readPart(this.archive, entry, this.reading);
    this.#parts.set(entry, part);
    if ([...part.groups.values()].some(({ kind }) => kind === 'layers')) {
      for (const { path } of part.textures.values()) await this.#findAlpha(path);
    }
    return part;
  }

  /** Whether an image may have see-through pixels. Known for those of a part that has layers. */
  hasAlpha(path: string): boolean {
    return !!this.#alphas.get(this.find(path));
  }

  /** 3MF allows only PNG and JPEG. */
  async #findAlpha(path: string): Promise<void> {
    const entry = this.find(path);
    if (!entry || this.#alphas.has(entry)) return;
    const head = await this.archive.head(entry, PNG_HEADER_BYTES);
    // Any encoding of single bytes will do, and is quicker than UTF-8 on what is no text.
    const text = new TextDecoder('latin1').decode(head);
    const isPng = text.startsWith('PNG', 1);
    this.#alphas.set(entry, isPng && (head[PNG_COLOR_TYPE] >= 4 || text.includes('tRNS')));
  }
}
