import { lazy } from '../../base/lazy.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { DebugView } from './debug-view.js';
import type { DebugViewName } from '../settings.js';
import type { ViewInputs } from './inputs.js';

interface Entry {
  load(): Promise<{
    default: new (gpu: Gpu, inputs: ViewInputs, name: DebugViewName) => DebugView;
  }>;
  readsField?: boolean;
}

const channel: Entry = { load: () => lazy(() => import('./channel.js')) };
const traced: Entry = { load: () => lazy(() => import('./sdf-traced.js')), readsField: true };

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
  wireframe: { load: () => lazy(() => import('./wireframe.js')) },
  bounds: { load: () => lazy(() => import('./bounds.js')) },
  skeleton: { load: () => lazy(() => import('./skeleton.js')) },
  lights: { load: () => lazy(() => import('./lights.js')) },
  'sdf-slice': { load: () => lazy(() => import('./sdf-slice.js')), readsField: true },
  'sdf-surface': traced,
  'sdf-gradient': traced,
  'sdf-steps': traced,
};
