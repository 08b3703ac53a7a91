import { SRGBColorSpace, WebGLRenderTarget } from 'three';
import type { XrEye } from '../backend.js';
import type { Context } from './context.js';
import { WHOLE_PICTURE } from './eye.js';
import type { SceneRenderer } from './scene-renderer.js';

/** A device that falls behind may ask for a smaller picture, down to this share of the sides. */
const LEAST_VIEWPORT_SCALE = 0.25;

/** What three offers its own WebXR manager, and leaves out of its types. */
interface Framebuffers {
  setRenderTargetFramebuffer(target: WebGLRenderTarget, framebuffer: WebGLFramebuffer | null): void;
}

/** A WebXR session's layer on the page's context, as a target for three. */
export class XrLayer {
  readonly #context: Context;
  readonly #layer: XRWebGLLayer;
  /** It owns no memory. As an XR target, it gets the same shaders as the canvas does. */
  readonly #target = Object.assign(new WebGLRenderTarget(1, 1, { colorSpace: SRGBColorSpace }), {
    isXRRenderTarget: true,
    scissorTest: true,
  });

  /** Undefined if the context was lost, as it is when the device hangs on another GPU. */
  static async open(context: Context, session: XRSession): Promise<XrLayer | undefined> {
    try {
      await context.gl.makeXRCompatible();
      return new XrLayer(context, session);
    } catch (error) {
      if (!context.lost) throw error;
      return undefined;
    }
  }

  private constructor(context: Context, session: XRSession) {
    this.#context = context;
    this.#layer = new XRWebGLLayer(session, context.gl);
    void session.updateRenderState({ baseLayer: this.#layer });
  }

  /** Draws a scene that was synced. Call it in a frame of the session. */
  draw(scene: SceneRenderer, eyes: readonly XrEye[]): void {
    const renderer = this.#context.renderer as Context['renderer'] & Framebuffers;
    const layer = this.#layer;
    const { eye, frame } = scene;
    renderer.setRenderTargetFramebuffer(this.#target, layer.framebuffer);
    scene.inMotion = true;
    try {
      for (const { view, worldMatrix, projectionMatrix } of eyes) {
        const scale = view.recommendedViewportScale;
        if (scale) view.requestViewportScale?.(Math.max(scale, LEAST_VIEWPORT_SCALE));
        const viewport = layer.getViewport(view);
        if (!viewport?.width) continue;
        eye.place(worldMatrix, frame.mirror.origin);
        eye.region = WHOLE_PICTURE;
        eye.isOrthographicCamera = false;
        eye.projectionMatrixInverse.copy(eye.projectionMatrix.fromArray(projectionMatrix)).invert();
        scene.draw(viewport, this.#target);
      }
    } finally {
      scene.inMotion = false;
      // The layer's framebuffer may not be touched between the session's frames.
      renderer.setRenderTarget(null);
    }
  }
}
