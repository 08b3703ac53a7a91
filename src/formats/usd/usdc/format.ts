// The numbers of the crate format, for its reader and its writer.

export const SECTION_NAME_BYTES = 16;

/** Flags in the upper half of the 64 bits that name a value. */
export const IS_ARRAY = 1 << 31;
export const IS_INLINE = 1 << 30;
export const IS_COMPRESSED = 1 << 29;
export const IS_ARRAY_EDIT = 1 << 28;

export const TYPE = {
  bool: 1,
  int: 3,
  float: 8,
  double: 9,
  string: 10,
  token: 11,
  asset: 12,
  matrix4d: 15,
  quatf: 17,
  float2: 20,
  float3: 24,
  half3: 25,
  float4: 28,
  tokenListOp: 32,
  stringListOp: 33,
  pathListOp: 34,
  referenceListOp: 35,
  int64ListOp: 37,
  tokenVector: 41,
  specifier: 42,
  variability: 44,
  variantSelections: 45,
  timeSamples: 46,
  payload: 47,
  doubleVector: 48,
  layerOffsetVector: 49,
  stringVector: 50,
  block: 51,
  payloadListOp: 55,
};

/** In a list operation's header: it replaces the list, if only by an empty one. */
export const IS_EXPLICIT = 1;
/** The other bits of that header, in the order in which their items are stored. */
export const LIST_EDITS = { explicit: 2, add: 4, prepend: 32, append: 64, delete: 8, reorder: 16 };
