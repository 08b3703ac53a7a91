import { lazy } from '../../base/lazy.js';
import { Gpu } from '../../gpu/gpu.js';
import type { DebugViewHandle } from '../backend.js';
import type { DebugViewName } from '../settings.js';
import type { DebugView } from './debug-view.js';
import type { ViewInputs } from './inputs.js';
import { handleOf } from './view-handle.js';

type LoadView = () => Promise<{
  default: new (gpu: Gpu, inputs: ViewInputs, name: DebugViewName) => DebugView;
}>;

const channel: LoadView = () => lazy(() => import('./channel.js'));
const lines: LoadView = () => lazy(() => import('./lines-view.js'));
const traced: LoadView = () => lazy(() => import('./sdf-traced.js'));

/** Views that share a file tell by their name which lines or fragment shader to use. */
export const DEBUG_VIEW_TABLE: Record<DebugViewName, LoadView> = {
  'base-color': channel,
  normal: channel,
  roughness: channel,
  metallic: channel,
  occlusion: channel,
  emissive: channel,
  depth: channel,
  uv: channel,
  wireframe: () => lazy(() => import('./wireframe.js')),
  bounds: lines,
  skeleton: lines,
  lights: lines,
  'sdf-slice': () => lazy(() => import('./sdf-slice.js')),
  'sdf-surface': traced,
  'sdf-gradient': traced,
  'sdf-steps': traced,
};

export async function openDebugView(
  renderer: { device: GPUDevice; debugView?: DebugView },
  name: DebugViewName,
  inputs: ViewInputs,
): Promise<DebugViewHandle> {
  const { default: View } = await DEBUG_VIEW_TABLE[name]();
  return handleOf(renderer, new View(Gpu.of(renderer.device), inputs, name));
}
