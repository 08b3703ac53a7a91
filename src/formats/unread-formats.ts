export const READ_FORMATS = 'glTF, OBJ, STL, PLY, USD, 3MF, STEP or IGES';

/** Files that may be in a wrapper that other programs use too, so that only their name tells. */
export const UNREAD_ENDING = /\.(blend|sldprt|sldasm)$/;

const TELLING_BYTES = 2 ** 13;

/** 3D files that are not read, by how they start, and what to export in their place. */
const UNREAD: [start: RegExp, cause: string][] = [
  [/^(Kaydara FBX|(\xef\xbb\xbf)?; FBX)/, 'it is an FBX file. Export it as glTF'],
  [/^BLENDER(\d\d)?[-_]/, 'it is a Blender file. Export it as glTF'],
  [
    /^[^]{0,512}ISO-10303-21[^]*FILE_SCHEMA[\s(]*'IFC|<(\w+:)?ifcXML\b/i,
    'it is an IFC file. Export it as glTF, as IfcConvert can',
  ],
  [/^\xff\xfe\xff.S\0k\0e\0t\0c\0h\0U\0p\0/s, 'it is a SketchUp file. Export it as glTF or OBJ'],
  // A key and a constant, then the headers of a zip without their signatures.
  [
    /^.{4}\0\0\0\cD.{0,1000}\cT\0\cF\0\cH\0/s,
    'it is a SolidWorks file. Export it as STEP, or as glTF',
  ],
  [/^[^]{0,512}<COLLADA\s/, 'it is a COLLADA file. Export it as glTF'],
  [/^3D Geometry File Format/, 'it is a Rhino file. Export it as glTF or STEP'],
  [/^DRACO/, 'it is a bare Draco file. Convert it to glTF'],
];

export function describeUnread(head: Uint8Array): string | undefined {
  const text = String.fromCharCode(...head.subarray(0, TELLING_BYTES));
  return UNREAD.find(([start]) => start.test(text))?.[1];
}
