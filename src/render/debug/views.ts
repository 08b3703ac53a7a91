import type { Gpu } from '../../gpu/gpu.js';
import type { DebugView } from '../debug-view.js';
import type { DebugViewName } from '../settings.js';
import type { ViewInputs } from './inputs.js';

interface Entry {
  load(): Promise<{
    default: new (gpu: Gpu, inputs: ViewInputs, name: DebugViewName) => DebugView;
  }>;
  readsField?: boolean;
}

const channel: Entry = { load: () => import('./channel.js') };
const traced: Entry = { load: () => import('./sdf-traced.js'), readsField: true };

/** Views that share a file differ only in their fragment shader, which is named after the view. */
export const DEBUG_VIEW_TABLE: Record<DebugViewName, Entry> = {
  'base-color': channel,
  normal: channel,
  roughness: channel,
  metallic: channel,
  occlusion: channel,
  emissive: channel,
  depth: channel,
  uv: channel,
  wireframe: { load: () => import('./wireframe.js') },
  bounds: { load: () => import('./bounds.js') },
  skeleton: { load: () => import('./skeleton.js') },
  lights: { load: () => import('./lights.js') },
  'sdf-slice': { load: () => import('./sdf-slice.js'), readsField: true },
  'sdf-surface': traced,
  'sdf-gradient': traced,
  'sdf-steps': traced,
};
