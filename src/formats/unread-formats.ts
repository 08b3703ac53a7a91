import { textOf } from './format.js';

export const READ_FORMATS = 'glTF, OBJ, STL, PLY, USD, 3MF, STEP or IGES';

/** 3D files that are not read, by how they start, and what to export in their place. */
const UNREAD: [start: RegExp, cause: string][] = [
  [/^(Kaydara FBX|; FBX)/, 'it is an FBX file. Export it as glTF'],
  [/^BLENDER/, 'it is a Blender file. Export it as glTF'],
  [/^DRACO/, 'it is a bare Draco file. Convert it to glTF'],
];

export function describeUnread(head: Uint8Array): string | undefined {
  const text = textOf(head);
  return UNREAD.find(([start]) => start.test(text))?.[1];
}
