// The glTF document as it should be. A real one may hold anything anywhere, so each value passes
// through one of GltfFile's checks before it is used.

export interface Json {
  name?: unknown;
  extensions?: Record<string, Record<string, unknown> | undefined>;
  extras?: Record<string, unknown>;
  [field: string]: unknown;
}

export interface DocumentJson extends Json {
  asset?: Json;
}

export type ListName =
  | 'accessors'
  | 'animations'
  | 'buffers'
  | 'bufferViews'
  | 'cameras'
  | 'images'
  | 'materials'
  | 'meshes'
  | 'nodes'
  | 'samplers'
  | 'scenes'
  | 'skins'
  | 'textures';

const NOTHING: Json = Object.freeze({});

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): Json {
  return isObject(value) ? value : NOTHING;
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asText(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

/** Exporters write "none" as null or -1 too. */
export function isAbsent(index: unknown): boolean {
  return index === undefined || index === null || index === -1;
}

export function isIndex(value: unknown, length: number): value is number {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) < length;
}

export function extensionOf(owner: unknown, name: string): Json | undefined {
  const extension = asObject(owner).extensions?.[name];
  return isObject(extension) ? extension : undefined;
}
