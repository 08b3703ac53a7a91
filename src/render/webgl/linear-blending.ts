import { LinearSRGBColorSpace, UnsignedByteType } from 'three';
import fragmentShader from '../../../shaders/webgl/encode.glsl';
import type { Frame } from './effect.js';
import { Screen, Target } from './screen.js';

/**
 * A canvas blends encoded values, which makes whatever is see-through too dark. So a scene with
 * blended surfaces or bloom is drawn to an sRGB texture first. The page's views share it.
 */
export class LinearBlending {
  /** three tone maps only for a canvas or a headset. */
  readonly target = Object.assign(
    new Target({
      type: UnsignedByteType,
      internalFormat: 'SRGB8_ALPHA8',
      colorSpace: LinearSRGBColorSpace,
      depthBuffer: true,
      resolveDepthBuffer: false,
      samples: 4,
    }),
    { isXRRenderTarget: true, scissorTest: true },
  );
  readonly #screen = new Screen({ fragmentShader }).set({ source: this.target.texture });

  /** It is as large as the context's canvas, so that views of different sizes do not remake it. */
  begin({ context }: Frame): Target {
    const { width, height } = context.renderer.domElement;
    this.target.setSize(width, height);
    return this.target;
  }

  end(frame: Frame): void {
    this.#screen.drawTo(frame, null);
  }
}
