import { vec3 } from 'gl-matrix';
import {
  ACESFilmicToneMapping,
  AgXToneMapping,
  CineonToneMapping,
  type IUniform,
  LinearToneMapping,
  NeutralToneMapping,
  Plane,
  ReinhardToneMapping,
  Scene as ThreeScene,
  type Texture,
  type ToneMapping as ThreeToneMapping,
  Vector4,
  type WebGLRenderTarget,
} from 'three';
import type { WarningSink } from '../../base/errors.js';
import type { Vec4 } from '../../base/vectors.js';
import { Watch } from '../../base/watch.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import type { Camera } from '../../scene/camera.js';
import type { Scene } from '../../scene/scene.js';
import { planesOf } from '../../scene/section.js';
import type { RenderSettings, ToneMapping } from '../settings.js';
import type { Sight } from '../lighting/cascades.js';
import type { Context } from './context.js';
import type { Effect, Frame } from './effect.js';
import { Effects } from './effects.js';
import { type Environment, holdEnvironment } from './environment.js';
import { Eye } from './eye.js';
import { Lights } from './lights.js';
import { LinearBlending } from './linear-blending.js';
import type { Shading } from './materials.js';
import { Mirror } from './mirror.js';
import type { GlImage } from './textures.js';

const TONE_MAPPERS: Record<ToneMapping, ThreeToneMapping> = {
  neutral: NeutralToneMapping,
  aces: ACESFilmicToneMapping,
  agx: AgXToneMapping,
  cineon: CineonToneMapping,
  reinhard: ReinhardToneMapping,
  linear: LinearToneMapping,
  // three's own "none" would ignore the exposure too.
  none: LinearToneMapping,
};

/** For the environment's two cubes, the DFG LUT and what lies behind glass. */
const RESERVED_UNITS = 4;

/** In pixels, from the bottom left corner. */
export interface Viewport {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Keeps three's copy of one scene up to date, and draws views of it. */
export class SceneRenderer {
  readonly eye = new Eye();
  readonly frame: Frame;
  debugView?: Effect;
  /** Rises when the scene would look different from the same place. */
  version = 0;
  /** Some picture has been drawn, which a slow download must not hold still. */
  showing = false;
  /** The frame is one of many in a row, and another will follow it. */
  inMotion = false;
  /** The views will go straight to a WebXR layer, for which three needs the canvas's shaders. */
  forXr = false;

  readonly #three = new ThreeScene();
  readonly #shading: Shading;
  readonly #effects: Effects;
  readonly #environments: ResourceScope;
  /** three puts its copy of what lies behind glass here, and would never free it. */
  readonly #backdrop: IUniform<Texture | null> = { value: null };
  readonly #watches = {
    environment: new Watch(),
    shaders: new Watch(),
    picture: new Watch(),
    shadows: new Watch(),
  };
  #environment?: Environment;
  #heldBlending?: LinearBlending;
  #compiling?: Promise<void>;

  constructor(
    private readonly context: Context,
    settings: RenderSettings,
    warn: WarningSink,
    onChange: () => void,
  ) {
    const uniforms = {
      pixelHeight: { value: 0 },
      lineWidth: { value: [0, 0] },
      still: { value: 0 },
      radianceCube: { value: null },
      irradianceCube: { value: null },
      ibl: { value: new Vector4() },
      transmissionSamplerMap: this.#backdrop,
    };
    const goesWithout = (image: GlImage): boolean =>
      image.revision === 0 && this.showing && Boolean(image.image.remote);
    const shading = (this.#shading = {
      context,
      warn,
      uniforms,
      planes: [],
      freeUnits: 0,
      goesWithout,
    });
    const [mirror, lights] = [new Mirror(shading), new Lights(shading)];
    this.frame = {
      context,
      mirror,
      lights,
      settings,
      eye: this.eye,
      threeScene: this.#three,
    } as Frame;
    this.#effects = new Effects(this.frame, onChange);
    this.#environments = new ResourceScope(context);
    this.#three.matrixWorldAutoUpdate = false;
  }

  get bytes(): number {
    const { mirror, lights } = this.frame;
    const backdrop = this.#backdrop.value?.renderTarget;
    // Four samples of half floats and depth, and the texture with its mipmaps.
    const glass = backdrop ? backdrop.width * backdrop.height * (4 * 12 + 11) : 0;
    const parts = [mirror, lights, this.#environment, this.#blending?.target, ...this.#extras];
    return parts.reduce((sum, part) => sum + (part?.bytes ?? 0), glass);
  }

  /** Newer images, which frames go on without, are on their way. */
  get updating(): boolean {
    return [...this.frame.mirror.images.keys()].some(({ loading }) => loading);
  }

  /** Whether a picture may go ahead of what `sync` awaits, at the cost of an effect or a stall. */
  get drawable(): boolean {
    return this.showing && this.#uploads.length === 0;
  }

  /** Prefilters the studio ahead of need. */
  warm(): void {
    holdEnvironment(this.context, this.#environments, 'studio');
  }

  /** Follows the scene. Returns what must end before it can be drawn, after which call this again. */
  sync(scene: Scene, sight?: Sight): Promise<unknown>[] {
    const { frame, debugView } = this;
    const { mirror, lights, settings } = frame;
    const watches = this.#watches;
    const awaited: (Promise<unknown> | undefined | void)[] = [];
    frame.scene = scene;
    scene.update();
    lights.gather(scene);
    // Cascades depend on the meshes' bounds, and take texture units from their materials.
    do {
      this.#shading.freeUnits =
        this.context.renderer.capabilities.maxTextures - RESERVED_UNITS - lights.shadowCount;
      mirror.sync(scene);
    } while (lights.addCascades(mirror, sight));
    lights.place(mirror, sight);
    this.#followEnvironment(scene);
    this.#followSection();
    this.#effects.sync(awaited);
    for (const effect of this.#extras) awaited.push(effect.sync?.(frame));
    awaited.push(...this.#uploads);

    const { shaders, picture } = watches;
    for (const watch of [shaders, picture]) {
      watch.see(this.#effects.version).see(debugView).see(settings.toneMapping);
    }
    shaders.see(this.forXr).see(mirror.structureVersion).see(lights.structureVersion);
    picture.see(mirror.version).see(lights.version).see(scene.skybox).see(settings.exposure);
    picture.see(this.#environment?.radiance).see(settings.lineWidth).seeEach(settings.outlineColor);
    if (picture.see(settings.ink).see(settings.bloom).seeEach(settings.section).changed())
      this.version++;
    if (shaders.changed()) this.#compile();
    return [...awaited, this.#compiling].filter((work) => work !== undefined);
  }

  /** Draws a camera's view, or a `region` of it, in the bottom left corner of the context's canvas. */
  drawFrom(camera: Camera, width: number, height: number, aspect: number, region?: Vec4): void {
    // Everything that must lie between the near and far planes.
    const contents = [
      this.frame.mirror.bounds,
      this.frame.mirror.framedBounds,
      ...this.#extras.flatMap(({ bounds }) => bounds ?? []),
    ];
    this.eye.follow(camera, this.frame.mirror.origin, aspect, contents, region);
    this.draw({ x: 0, y: 0, width, height });
  }

  /** Draws what `eye` sees, to the context's canvas unless there is a `target`. */
  draw({ x, y, width, height }: Viewport, target: WebGLRenderTarget | null = null): void {
    const { frame, eye } = this;
    const { mirror, lights, settings } = frame;
    const { renderer } = this.context;
    Object.assign(frame, { width, height, caps: undefined });
    this.#shading.uniforms.pixelHeight.value = 2 / height;
    const pixels = Math.max((settings.lineWidth * height) / eye.region[3], 1);
    this.#shading.uniforms.lineWidth.value = [pixels / width, pixels / height];
    this.#shading.uniforms.still.value = Number(!this.inMotion);
    for (const image of mirror.images.keys()) image.filterFor(this.inMotion);
    this.#setUp();
    // three draws them with the first scene that has the lights.
    const shadows = this.#watches.shadows
      .see(mirror.version)
      .see(lights.version)
      .see(this.debugView);
    renderer.shadowMap.needsUpdate = shadows.seeEach(settings.section).changed();
    for (const effect of this.#extras) effect.prepare(frame);

    renderer.setViewport(x, y, width, height);
    renderer.setScissor(x, y, width, height);
    renderer.setScissorTest(true);
    const blending = this.#blending;
    target ??= blending?.begin(frame) ?? null;
    target?.viewport.set(x, y, width, height);
    target?.scissor.set(x, y, width, height);
    renderer.setRenderTarget(target);
    const role = this.debugView?.replacesShading;
    if (role) mirror.drawAs(role, eye, () => true);
    else renderer.render(this.#three, eye);
    blending?.end(frame);
    renderer.shadowMap.needsUpdate = false;
    const { shaderError } = this.context;
    this.context.shaderError = undefined;
    if (shaderError !== undefined)
      throw new DOMException(`A shader did not compile: ${shaderError}`);
  }

  releaseTargets(): void {
    this.#backdrop.value?.renderTarget?.dispose();
    this.#backdrop.value = null;
    this.#heldBlending?.target.release();
    for (const effect of this.#extras) effect.releaseTargets?.();
  }

  /** Frees everything. The next `sync` starts afresh. */
  release(): void {
    this.releaseTargets();
    this.#effects.release();
    this.frame.mirror.release();
    this.frame.lights.release();
    this.#environments.release();
    this.#environment = undefined;
    this.#watches.environment.force();
  }

  get #blending(): LinearBlending | undefined {
    const { mirror, settings } = this.frame;
    const wanted = mirror.hasBlended || settings.bloom > 0;
    if (!wanted || this.forXr || this.debugView?.replacesShading) return undefined;
    return (this.#heldBlending ??= this.context.keep(
      'linear blending',
      () => new LinearBlending(),
    ));
  }

  /** The environment and the images that no frame can go without, while they load. */
  get #uploads(): Promise<void>[] {
    const uploads = [this.#environment?.loading];
    for (const image of this.frame.mirror.images.keys()) {
      if (image.revision === 0 && !this.#shading.goesWithout(image)) uploads.push(image.loading);
    }
    return uploads.filter((upload) => upload !== undefined);
  }

  get #extras(): Effect[] {
    const { debugView } = this;
    if (!debugView) return this.#effects.active;
    return debugView.replacesShading ? [debugView] : [...this.#effects.active, debugView];
  }

  #followEnvironment({ environment, environmentIntensity, environmentRotation }: Scene): void {
    if (this.#watches.environment.see(environment).changed()) {
      this.#environment = this.#environments.renew(() =>
        environment ? holdEnvironment(this.context, this.#environments, environment) : undefined,
      );
    }
    const { radiance, irradiance, scale = 0, roughestLevel = 0 } = this.#environment ?? {};
    const { radianceCube, irradianceCube, ibl } = this.#shading.uniforms;
    radianceCube.value = radiance;
    irradianceCube.value = irradiance;
    const turn = environmentRotation;
    ibl.value.set(Math.cos(turn), Math.sin(turn), scale * environmentIntensity, roughestLevel);
  }

  #followSection(): void {
    const { settings, mirror } = this.frame;
    const { planes } = this.#shading;
    planes.length = 0;
    for (const [x, y, z, distance] of planesOf(settings.section)) {
      // three keeps the side that the normal points to.
      const offset = distance - vec3.dot([x, y, z], mirror.origin);
      planes.push(new Plane().setComponents(-x, -y, -z, offset).normalize());
    }
  }

  /** The renderer is shared, so whatever differs between scenes is set each time. */
  #setUp(): void {
    const { renderer } = this.context;
    const { mirror, lights, settings } = this.frame;
    renderer.toneMapping = TONE_MAPPERS[settings.toneMapping];
    renderer.toneMappingExposure = settings.exposure;
    this.#three.children = [mirror.root, lights.root, ...this.#extras.map(({ object }) => object)];
  }

  #compile(): void {
    const { renderer } = this.context;
    this.#setUp();
    renderer.setRenderTarget(this.#blending?.target ?? null);
    const materials = renderer.compile(this.#three, this.eye);
    this.frame.mirror.dropRetired();
    const compiling = this.context.compiled(materials).then(() => {
      if (this.#compiling === compiling) this.#compiling = undefined;
    });
    this.#compiling = compiling;
  }
}
