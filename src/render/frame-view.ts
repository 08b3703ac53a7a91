import type { Vec4 } from '../base/vectors.js';
import type { Frame } from './frame.js';

/** Sizes the frame's targets for its phase, and updates its view. `tile` is as in `View.tile`. */
export function setUpView(frame: Frame, tile: Vec4): void {
  const { view, output, settings } = frame;
  view.still = frame.phase !== 'moving';
  view.lineWidth = settings.lineWidth;
  view.interleaved = view.still && settings.interleaved;
  const fullScale = settings.interleaved ? 0.5 : 1;
  const scale = view.still ? fullScale : Math.min(Math.max(settings.movingScale, 0.1), fullScale);
  const width = Math.ceil(output.width * scale);
  const height = Math.ceil(output.height * scale);
  // With an odd size, the blocks of four pixels reach past the right and bottom edges.
  if (view.interleaved)
    view.setTile(tile, (2 * width) / output.width, (2 * height) / output.height);
  else view.setTile(tile, 1, 1);
  frame.targets.resize(width, height);
  view.update(frame.camera, width, height, frame.section);
}
