import type { Vec4 } from '../../base/vectors.js';
import { attachment, downsamplePipeline, drawFullscreen, readerOf } from '../../gpu/fullscreen.js';
import { fullLevelCount } from '../../gpu/render-texture.js';
import type { Frame } from '../frame.js';
import { COLOR_FORMAT, type ColorTargets } from '../targets.js';

/**
 * Copies the picture so far, with mipmaps for rough glass to blur with. `changed` is the only part
 * that differs from the last copy in this frame.
 */
export function captureBackdrop(
  { gpu, encoder, targets }: Frame,
  color: ColorTargets,
  changed?: Vec4,
): GPUTextureView {
  const { width, height } = targets;
  const levels = fullLevelCount(width, height);
  const backdrop = targets.get('backdrop', COLOR_FORMAT, { levels });
  for (let level = 0; level < levels; level++) {
    const colorAttachments = [attachment(backdrop.slice(level), changed ? 'load' : 'clear')];
    const larger = readerOf(gpu, level ? backdrop.slice(level - 1) : color.light.view);
    const region = changed && {
      extent: changed,
      margin: 2,
      width: width >> level || 1,
      height: height >> level || 1,
    };
    const pass = { label: 'backdrop', colorAttachments };
    drawFullscreen(encoder, pass, downsamplePipeline(gpu, COLOR_FORMAT), [larger], 0, region);
  }
  return backdrop.view;
}
