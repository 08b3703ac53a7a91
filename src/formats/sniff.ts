import { lazy } from '../base/lazy.js';
import { isStep, sniffIges } from './cad/sniff-cad.js';
import type { Download } from './download.js';
import { GLB, GLTF, headOf, SNIFFED_BYTES, textOf, type Format, type Head } from './format.js';
import { prepareUsd, prepareZip } from './head-start.js';
import type { ReadContext } from './model-reader.js';
import { streamed } from './polygons/streamed.js';
import { looksLikeFacets, sniffStlSize } from './stl/sniff-stl.js';
import { describeUnread, READ_FORMATS } from './unread-formats.js';
import { isUsd } from './usd/sniff-usd.js';

export { SNIFFED_BYTES };

/** No exporter writes more comments than this before its first statement. */
const MAX_COMMENT_BYTES = 2 ** 24;

type Sign = [start: RegExp, cause: string];

/** What servers send in place of any file, by how it starts, and what to do about it. */
const STAND_INS: Sign[] = [
  [
    /^version https:\/\/(git-lfs|hawser)/,
    'it is a Git LFS pointer. Run "git lfs pull" before publishing, or link to the file itself',
  ],
  [
    /^\s*(<!--[^]*?-->\s*)?<(!doctype html|html|head|body|script|meta|title|h1|div)\b/i,
    'it is an HTML page. Check the URL: many servers answer a wrong path or a missing login with a page',
  ],
];

const IMPOSTORS: Sign[] = [
  ...STAND_INS,
  [/^$/, 'it is empty'],
  [/^\s*<[?!a-z]/i, 'it is XML or HTML, perhaps an error page from the server'],
  [/^\s*[[{]\s*["[\]{}\d]/, 'it is JSON, but not a glTF document'],
  [/^PK\cC\cD/, 'it is a damaged ZIP archive'],
  [
    /^\p{Cc}\ufffd\cH/u,
    'it is compressed with gzip, but was not sent with "Content-Encoding: gzip". If it is a Blender file, export it as glTF',
  ],
  [/^\(\ufffd\/\ufffd/, 'it is compressed with Zstandard, as a Blender file is. Export it as glTF'],
  [
    /^\ufffd\ufffd\cQ\u0871\cZ/,
    'it is an OLE compound file, as SolidWorks wrote until 2014. Export it as STEP',
  ],
  [/^(\ufffdPNG|\ufffd{3,4}\0\cPJFIF|GIF8|RIFF.{1,4}WEBP|#\?RADIANCE)/s, 'it is an image'],
];

function impostorOf({ bytes, text }: Head): string | undefined {
  return describeUnread(bytes) ?? IMPOSTORS.find(([start]) => start.test(text))?.[1];
}

const isBinary = ({ text }: Head): boolean => text.slice(0, 512).includes('\0');

function withoutComments(text: string): string {
  return text.replace(/^[ \t]*(#|\/\/).*/gm, '').trimStart();
}

/** For formats whose signs are so slight that another kind of file may have them by chance. */
function unlessImpostor(sniff: Format['sniff']): Format['sniff'] {
  return (head) => !impostorOf(head) && sniff(head);
}

/** Its first statement may come after any amount of comments. */
function sniffObj(head: Head): ReturnType<Format['sniff']> {
  if (isBinary(head)) return false;
  const { bytes, size } = head;
  const end = Math.min(bytes.length, MAX_COMMENT_BYTES);
  for (let length = SNIFFED_BYTES; ; length *= 8) {
    const text = new TextDecoder().decode(bytes.subarray(0, Math.min(length, end)));
    const statements = withoutComments(text);
    if (/^[ \t]*(v[ \t]+[-+.\d]|mtllib[ \t])/im.test(statements)) return true;
    if (statements.length > SNIFFED_BYTES / 2) return false;
    if (length >= end) return end !== size && end < MAX_COMMENT_BYTES && 'unsure';
  }
}

/** A file whose facets are plainly an STL's need not end to show it, and so can be read as it comes. */
function sniffBinaryStl(head: Head): ReturnType<Format['sniff']> {
  const verdict = sniffStlSize(head);
  return (verdict === 'unsure' && !impostorOf(head) && looksLikeFacets(head)) || verdict;
}

const readStl = streamed(
  'stl',
  async () => (await lazy(() => import('./stl/read-stl.js'))).readStl,
);

const readPly = streamed(
  'ply',
  async () => (await lazy(() => import('./ply/read-ply.js'))).readPly,
);

const readObj = streamed(
  'obj',
  async () => (await lazy(() => import('./obj/read-obj.js'))).readObj,
);

const readCad =
  (kind: 'step' | 'iges'): Format['read'] =>
  async (file, context) =>
    (await lazy(() => import('./cad/read-cad.js'))).readCad(kind, file, context);

/** By its first file's header, in which the method is a small number. */
function sniffZip({ bytes, text }: Head): boolean {
  return text.startsWith('PK\x03\x04') && bytes[8] < 100 && bytes[9] === 0;
}

/** The first row that does not say no decides, so the surer signs come first. */
export const FORMATS: Format[] = [
  GLB,
  // Only its directory, at its end, tells a USDZ or a 3MF from any other: see zip/read-zip.ts.
  {
    name: 'zip',
    sniff: sniffZip,
    async read(file, context) {
      const start = await file.soFar();
      const loading = lazy(() => import('./zip/read-zip.js'));
      prepareZip(start, file.leastSize);
      return (await loading).readZip(file, context);
    },
  },
  {
    name: 'usd',
    sniff: ({ text }) => isUsd(text),
    async read(file, context) {
      prepareUsd(file.leastSize);
      return (await lazy(() => import('./usd/read-usd.js'))).readUsd(file, context);
    },
  },
  {
    name: '3ds',
    // The outermost chunk, and in it the version's.
    sniff: ({ bytes }) =>
      /^MM.{4}\cB\0\n\0\0\0/s.test(String.fromCharCode(...bytes.subarray(0, 12))),
    read: async (file, context) =>
      (await lazy(() => import('./3ds/read-3ds.js'))).read3ds(await file.read(), context),
  },
  // A binary STL's header may hold anything, so its size is the surest sign.
  { name: 'stl', sniff: sniffBinaryStl, read: readStl },
  GLTF,
  // JSON that starts oddly, which the reader may yet repair.
  { ...GLTF, sniff: ({ text }) => /^\s*\{[^]*"asset"/.test(text) },
  {
    name: 'step',
    sniff: ({ bytes, text }) => isStep(text) && !describeUnread(bytes),
    read: readCad('step'),
  },
  { name: 'iges', sniff: sniffIges, read: readCad('iges') },
  {
    name: 'ply',
    sniff: ({ text }) => /^ply\s/i.test(withoutComments(text)),
    read: readPly,
  },
  {
    name: 'stl',
    sniff: unlessImpostor(
      (head) =>
        /^(solid|facet\s+normal)/i.test(withoutComments(head.text)) ||
        (isBinary(head) && looksLikeFacets(head)),
    ),
    read: readStl,
  },
  {
    name: 'obj',
    sniff: unlessImpostor(sniffObj),
    read: readObj,
  },
];

/** Reads on from `head` until a format is sure of the file. Throws if none is. */
export async function identifyAmongAll(
  file: Download,
  head: Head,
  context: ReadContext,
): Promise<Format> {
  for (const format of FORMATS) {
    let verdict;
    while ((verdict = format.sniff(head)) === 'unsure' && !file.ended) {
      head = await headOf(file, head.bytes.length * 8);
    }
    if (verdict === true) return format;
  }
  throw context.error('not-a-model', describeImpostor(head.bytes));
}

/** The likeliest format of a file of `size` bytes that starts with `bytes`. */
export function formatOf(bytes: Uint8Array, size: number): string | undefined {
  const head = { bytes, size, text: textOf(bytes) };
  // That row takes any small JSON, such as may lie in a folder beside the model.
  return FORMATS.find((format) => format !== GLTF && format.sniff(head))?.name;
}

/** Why a file with no format is not a model. */
export function describeImpostor(head: Uint8Array): string {
  const text = textOf(head);
  const start = JSON.stringify(text.slice(0, 24));
  return impostorOf({ bytes: head, text }) ?? `it is not ${READ_FORMATS}. It starts with ${start}`;
}

/** Why a file that a model names is not that file at all, if it is not. */
export function describeStandIn(head: Uint8Array): string | undefined {
  const text = textOf(head);
  return STAND_INS.find(([start]) => start.test(text))?.[1];
}
