import { HEADER_BYTES, TRIANGLE_BYTES } from './stl/binary-layout.js';

export type Format = 'gltf' | 'obj' | 'stl' | 'ply';

/** Enough to get past the comments that an OBJ starts with. */
export const SNIFFED_BYTES = 2 ** 16;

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
  [/^PK\cC\cD/, 'it is a ZIP archive or a USDZ. Unpack it, or convert it to glTF'],
  [
    /^\p{Cc}\ufffd\cH/u,
    'it is compressed with gzip, but was not sent with "Content-Encoding: gzip"',
  ],
  [/^(Kaydara FBX|; FBX)/, 'it is an FBX file. Convert it to glTF'],
  [/^BLENDER/, 'it is a Blender file. Export it as glTF'],
  [/^(#usda|PXR-USDC)/, 'it is a USD file. Convert it to glTF'],
  [/^DRACO/, 'it is a bare Draco file. Convert it to glTF'],
  [/^(\ufffdPNG|\ufffd{3,4}\0\cPJFIF|GIF8|RIFF.{1,4}WEBP|#\?RADIANCE)/s, 'it is an image'],
];

function textOf(head: Uint8Array): string {
  return new TextDecoder().decode(head.subarray(0, SNIFFED_BYTES));
}

function impostorOf(text: string): string | undefined {
  return IMPOSTORS.find(([start]) => start.test(text))?.[1];
}

/** Tells formats apart by content alone. `head` is the start of a file of `size` bytes. */
export function formatOf(head: Uint8Array, size: number): Format | undefined {
  const triangles =
    head.length >= HEADER_BYTES
      ? new DataView(head.buffer, head.byteOffset).getUint32(HEADER_BYTES - 4, true)
      : NaN;
  const stlSize = HEADER_BYTES + triangles * TRIANGLE_BYTES;
  // A binary STL's header may hold anything, so its size is the surest sign.
  if (triangles > 0 && stlSize === size) return 'stl';
  const text = textOf(head);
  if (/^(glTF.\0|\s*\{[^]*"asset")/s.test(text)) return 'gltf';
  if (impostorOf(text)) return undefined;
  const start = text.replace(/^[ \t]*(#|\/\/).*/gm, '').trimStart();
  if (/^ply\s/i.test(start)) return 'ply';
  if (/^(solid|facet\s+normal)/i.test(start)) return 'stl';
  const binary = text.slice(0, 512).includes('\0');
  if (!binary && /^[ \t]*(v[ \t]+[-+.\d]|mtllib[ \t])/im.test(start)) return 'obj';
  if (!binary)
    return start === '' && text.includes('#') && size > SNIFFED_BYTES ? 'obj' : undefined;
  return looksLikeTriangles(head) ? 'stl' : undefined;
}

/** For a binary STL that is cut off or has a wrong count: its first facets hold sane numbers. */
function looksLikeTriangles(head: Uint8Array): boolean {
  const view = new DataView(head.buffer, head.byteOffset, head.length);
  const count = Math.min(16, Math.floor((head.length - HEADER_BYTES) / TRIANGLE_BYTES));
  let anyNonZero = false;
  for (let triangle = 0; triangle < count; triangle++) {
    // The three numbers of the normal are left out: exporters write anything there.
    for (let number = 3; number < 12; number++) {
      const at = HEADER_BYTES + triangle * TRIANGLE_BYTES + number * 4;
      const magnitude = Math.abs(view.getFloat32(at, true));
      if (!(magnitude < 1e9) || (magnitude > 0 && magnitude < 1e-30)) return false;
      anyNonZero ||= magnitude > 0;
    }
  }
  return anyNonZero;
}

/** Why a file with no format is not a model. */
export function describeImpostor(head: Uint8Array): string {
  const text = textOf(head);
  const start = JSON.stringify(text.slice(0, 24));
  return impostorOf(text) ?? `it is not glTF, OBJ, STL or PLY. It starts with ${start}`;
}

/** Why a file that a model names is not that file at all, if it is not. */
export function describeStandIn(head: Uint8Array): string | undefined {
  const text = textOf(head);
  return STAND_INS.find(([start]) => start.test(text))?.[1];
}
