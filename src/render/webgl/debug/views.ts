import type { DebugViewName } from '../../settings.js';
import type { Effect, Frame } from '../effect.js';
import { CHANNELS, ChannelView } from './channel.js';
import { WireframeView } from './wireframe.js';

/** Nothing for a view of the distance field, which only WebGPU can bake. */
export function debugViewFor(name: DebugViewName, frame: Frame): Effect | undefined {
  if (name === 'wireframe') return new WireframeView(frame);
  return name in CHANNELS ? new ChannelView(name as keyof typeof CHANNELS) : undefined;
}
