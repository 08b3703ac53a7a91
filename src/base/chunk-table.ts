import type { ChunkTable } from './chunk-loader.js';

/** The build fills this in. Unbundled sources have no chunks. */
export const CHUNK_TABLE: ChunkTable = {};
