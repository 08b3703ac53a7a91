import { LINE_COMPOSERS } from '../../debug/line-composers.js';
import type { DebugViewName } from '../../settings.js';
import type { Effect, Frame } from '../effect.js';
import { CHANNELS, ChannelView } from './channel.js';
import { LinesView } from './lines.js';
import { WireframeView } from './wireframe.js';

/** Nothing for a view of the distance field, which only WebGPU can bake. */
export function debugViewFor(name: DebugViewName, frame: Frame): Effect | undefined {
  if (name === 'wireframe') return new WireframeView(frame);
  if (name in LINE_COMPOSERS) return new LinesView(LINE_COMPOSERS[name]);
  return name in CHANNELS ? new ChannelView(name as keyof typeof CHANNELS) : undefined;
}
