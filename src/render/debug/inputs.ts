import type { DebugField, DebugInputs } from '../backend.js';

export type FieldInput = DebugField<GPUTexture>;
export type ViewInputs = DebugInputs<GPUTexture>;
