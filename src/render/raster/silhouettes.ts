import depthsShader from '../../../shaders/raster/silhouette-depths.wgsl';
import inkShader from '../../../shaders/raster/silhouettes.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { drawFullscreen } from '../../gpu/fullscreen.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import type { Draw, Variant } from '../gpu-scene/draw.js';
import { PLAIN } from '../gpu-scene/instance-table.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { BLENDED_TARGETS, DEPTH_FORMAT, depthAttachment, depthState } from '../targets.js';
import { viewLayout } from '../view.js';
import { crossingsOf } from './crossings.js';
import { MeshPass, type Technique } from './mesh-pass.js';

type In = Inputs<'color' | 'depth', 'culling'>;

const DEPTH_ONLY = { shader: depthsShader, depthStencil: depthState(true), shapeOnly: true };
const SEE_THROUGH: Technique = { ...DEPTH_ONLY, fragment: 'keepSeeThrough' };

/** A file's own lines and points keep their colours, whatever node they are on. */
const isThin = ({ topology }: Variant): boolean => topology === 'lines' || topology === 'points';

const plainTechniqueOf = (variant: Variant): Technique => ({
  ...DEPTH_ONLY,
  fragment: 'keepPlain',
  onlyFlagged: isThin(variant) ? 0 : PLAIN,
});

const hasPlain = ({ variant, instances }: Draw): boolean =>
  isThin(variant) || instances.some(({ node }) => !node.silhouetted);

const hasSilhouettes = ({ variant, instances }: Draw): boolean =>
  variant.topology === 'triangles' && instances.some(({ node }) => node.silhouetted);

/**
 * Silhouettes and the rims of caps, found in the picture's depth. Only what gets none is drawn again,
 * and what is see-through, since that leaves no depth.
 */
export default class Silhouettes implements Pass<In> {
  readonly #plain = new MeshPass();
  readonly #seeThrough = new MeshPass();
  readonly #ink: GPUBuffer;
  readonly #groups: BindGroupCache;
  #inkSolids!: Pipeline;
  #inkSeeThrough?: Pipeline;

  constructor({ gpu }: Frame) {
    this.#ink = gpu.uniformBuffer(16);
    this.#groups = new BindGroupCache(
      gpu,
      gpu.layout(['uniform', 'unfiltered', 'unfiltered', 'unfiltered']),
    );
  }

  plan(frame: Frame, { culling }: In, pending: Pending): void {
    const { gpu, gpuScene } = frame;
    const plain = [...gpuScene.deferred, ...gpuScene.forward].filter(hasPlain);
    const seeThrough = gpuScene.transparent.filter(hasSilhouettes);
    this.#plain.plan(frame, pending, plain, plainTechniqueOf, culling);
    this.#seeThrough.plan(frame, pending, seeThrough, SEE_THROUGH);
    const [light, mask] = BLENDED_TARGETS;
    const inking = { shader: inkShader, layouts: [viewLayout(gpu), this.#groups.layout] };
    // Whether a pixel has moved stays as its surface says.
    const targets = [light, { ...mask, writeMask: GPUColorWrite.RED | GPUColorWrite.ALPHA }];
    this.#inkSolids = pending.pipeline(
      gpu.pipelines.render({ ...inking, fragment: 'inkSolids', targets }),
    );
    if (seeThrough.length === 0) return;
    this.#inkSeeThrough = pending.pipeline(
      gpu.pipelines.render({
        ...inking,
        fragment: 'inkSeeThrough',
        targets: BLENDED_TARGETS,
        depthStencil: depthState(true),
      }),
    );
  }

  draw(frame: Frame, { color, depth }: In): void {
    const { gpu, encoder, settings, view } = frame;
    gpu.device.queue.writeBuffer(this.#ink, 0, new Float32Array(settings.ink!));
    const none = gpu.blankView('rgba8unorm');
    const plain = depthOf(frame, this.#plain) ?? none;
    const crossings = settings.section ? crossingsOf(frame) : none;
    const solids = [view.bindGroup, this.#groups.of(this.#ink, depth.view, plain, crossings)];
    drawFullscreen(encoder, color.pass('silhouettes'), this.#inkSolids, solids);

    const seeThrough = depthOf(frame, this.#seeThrough);
    if (!seeThrough) return;
    const groups = [view.bindGroup, this.#groups.of(this.#ink, seeThrough, none, none)];
    drawFullscreen(encoder, color.pass('silhouettes', depth), this.#inkSeeThrough!, groups);
  }

  destroy(): void {
    this.#ink.destroy();
  }
}

/** Each call overwrites the last one's. */
function depthOf(frame: Frame, meshes: MeshPass): GPUTextureView | undefined {
  if (meshes.draws.length === 0) return undefined;
  const { view } = frame.targets.get('silhouette depth', DEPTH_FORMAT);
  const depthStencilAttachment = depthAttachment(view);
  meshes.draw(frame, { label: 'silhouette depth', colorAttachments: [], depthStencilAttachment });
  return view;
}
