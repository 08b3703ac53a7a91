import { lazy } from '../base/lazy.js';
import type { Limits, ModelSource } from '../formats/load-options.js';
import { centerOf, sizeOf } from '../geometry/bounds.js';
import type { AppendOptions, DetachOptions, PlayOptions } from '../scene/animation/animator.js';
import { hasWebGpu } from '../render/request-backend.js';
import { pendingChildChanges } from './children/pending-changes.js';
import type { HotspotConfig, HotspotData } from './content/hotspots.js';
import type { ModelApi } from './content/model-api.js';
import type { ModelMaterial } from './content/model-material.js';
import type { ModelNode } from './content/model-node.js';
import type { SurfacePoint } from './content/pointing.js';
import type { ModelTexture } from './content/textures.js';
import type { Inspector } from './inspection/inspector.js';
import { trimModelCache } from './model-cache.js';
import { STAGE } from './stage.js';
import type { Finger } from './viewer/controls/demonstration.js';
import type { NodeChoice } from './viewer/frame-nodes.js';
import type { SceneExportOptions } from './viewer/export.js';
import {
  degreesOfLog,
  sphericalPosition,
  vector3D,
  type SphericalPosition,
  type Stats,
  type Vector3D,
} from './viewer/measures.js';
import { clamp, LOG_FOV, TARGET } from './viewer/orbit.js';
import { pageSettings } from './viewer/page-settings.js';
import type { AnimationController } from './viewer/animation-controller.js';
import type { BlobOptions } from './viewer/screenshot.js';
import { UPDATE, VIEWER, ViewerElement } from './viewer/viewer-element.js';
import type { Viewer } from './viewer/viewer.js';

/**
 * Shows a 3D model, with any lights, shapes and further models that are its children.
 *
 * @tag taos-model
 */
export class TaosModel extends ViewerElement {
  /** The largest files that any element accepts. Change a field, or assign the fields to change. */
  static get limits(): Limits {
    return pageSettings.limits;
  }

  static set limits(limits: Partial<Limits>) {
    pageSettings.limits = { ...pageSettings.limits, ...limits };
  }

  /**
   * How far the resolution may drop while frames are slow, from 0.25 to 1. At 1 it never does. At 0.5 or
   * less, a screen with a pixel ratio of 2.5 or more always moves at half the resolution, to save memory.
   */
  static get minimumRenderScale(): number {
    return pageSettings.minimumRenderScale;
  }

  static set minimumRenderScale(scale: number) {
    if (!isNaN(scale)) pageSettings.minimumRenderScale = clamp(scale, 0.25, 1);
  }

  /** How many models that no element shows are kept in memory. */
  static get modelCacheSize(): number {
    return pageSettings.modelCacheSize;
  }

  static set modelCacheSize(size: number) {
    if (size >= 0) pageSettings.modelCacheSize = +size;
    trimModelCache();
  }

  /** Has `callback` rewrite the URL of each model, buffer, image and panorama before it is fetched. */
  static mapURLs(callback?: ((url: string) => string) | null): void {
    pageSettings.mapUrl = callback ?? undefined;
  }

  /** Whether this browser can draw with WebGPU. Where it cannot, the elements use WebGL 2. */
  static isSupported(): Promise<boolean> {
    return hasWebGpu();
  }

  /** Gives the focus to the picture if it has controls. */
  override focus(options?: FocusOptions): void {
    const { view } = this[UPDATE]().stage.tree;
    if (view.tabIndex === 0) view.focus(options);
    else super.focus(options);
  }

  // Loading

  /** Whether the present source has been drawn. */
  get loaded(): boolean {
    return this[UPDATE]().stage.loaded;
  }

  /** Whether the model has loaded, is on screen and is not behind the poster. */
  get modelIsVisible(): boolean {
    return this[VIEWER].poster.modelIsVisible;
  }

  /** Shows a file, its bytes, or files that belong together. Settles with `load` or `error`. */
  load(source: ModelSource): Promise<void> {
    // A file input empties its list when it is reset.
    const loading = this[UPDATE]().loading.load(source instanceof FileList ? [...source] : source);
    // A caller that relies on the `error` event is not told of an unhandled rejection.
    loading.catch(() => {});
    return loading;
  }

  /** Loads the model if need be, and shows it in the poster's place. */
  dismissPoster(): void {
    if (this[UPDATE]().poster.dismiss()) this.whenSettled().catch(() => {});
  }

  /** Brings the poster back, until the next model has loaded or `dismissPoster()` is called. */
  showPoster(): void {
    this[VIEWER].poster.show();
    this[UPDATE]();
  }

  // Camera

  /** Where the camera is now, which lags behind `camera-orbit` while it eases. */
  getCameraOrbit(): SphericalPosition {
    return sphericalPosition(this.#camera.orbit.current);
  }

  /** The point that the camera looks at now. */
  getCameraTarget(): Vector3D {
    return vector3D(this.#camera.orbit.current.slice(TARGET));
  }

  /** Where the eye is now. */
  getCameraPosition(): Vector3D {
    return vector3D(this[UPDATE]().stage.camera.position);
  }

  /** The vertical angle of view now, in degrees. */
  getFieldOfView(): number {
    return degreesOfLog(this.#camera.orbit.current[LOG_FOV]);
  }

  /** What `min-field-of-view` comes to, in degrees. */
  getMinimumFieldOfView(): number {
    return degreesOfLog(this.#camera.orbit.lower[LOG_FOV]);
  }

  /** What `max-field-of-view` comes to, in degrees. */
  getMaximumFieldOfView(): number {
    return degreesOfLog(this.#camera.orbit.upper[LOG_FOV]);
  }

  /** The width over the height of an element that would just hold the content. */
  getIdealAspect(): number {
    return this.#camera.framing.idealAspect;
  }

  /** Moves the camera to its goal without easing. */
  jumpCameraToGoal(): void {
    this[VIEWER].camera.jumpSoon();
  }

  /** Frames the content again as it is posed now, with all changes made before the call. */
  async updateFraming(): Promise<void> {
    const { camera, stage } = this[UPDATE]();
    camera.frame(true);
    camera.jump();
    const changes = pendingChildChanges(stage);
    if (!changes) return;
    await changes;
    camera.follow(true);
    camera.jump();
  }

  /** Eases to show these nodes of a loaded model, given as objects or by name, or else all that is visible. */
  frameNodes(nodes?: NodeChoice): void {
    const viewer = this[UPDATE]();
    viewer.content.scripting?.frameChosen(viewer, nodes);
  }

  /** Zooms in by this many presses of a key, or out if it is negative. Each changes the apparent size by a tenth. */
  zoom(keyPresses: number): void {
    const camera = this.#camera;
    const { controls } = this[VIEWER].features.running;
    if (controls) controls.zoom(keyPresses);
    else camera.zoom(keyPresses, 'user-interaction');
  }

  /** Multiplies the effect of all orbiting, zooming and panning. */
  get inputSensitivity(): number {
    return this[VIEWER].camera.inputSensitivity;
  }

  set inputSensitivity(value: number) {
    if (isFinite(value)) this[VIEWER].camera.inputSensitivity = value ?? 1;
  }

  /** How far `auto-rotate` has turned the content, in radians. */
  get turntableRotation(): number {
    return this[VIEWER].camera.turntable.angle;
  }

  /** Sets `turntableRotation`. */
  resetTurntableRotation(radians = 0): void {
    this[VIEWER].camera.turntable.angle = isFinite(radians) ? +radians : 0;
    this[STAGE].invalidate();
  }

  /** Lets the prompt appear again after someone has used the controls. */
  resetInteractionPrompt(): void {
    this[VIEWER].features.running.controls?.prompt.reset();
  }

  /** Plays a gesture of one or two fingers, with the `finger0` and `finger1` slots following it. */
  interact(milliseconds: number, finger0: Finger, finger1?: Finger): void {
    const fingers = finger1 ? [finger0, finger1] : [finger0];
    const controls = this[UPDATE]().features.get('controls');
    void controls.then((found) => found?.play(milliseconds, fingers));
  }

  /** The names of the file's cameras, for `camera`. */
  get availableCameras(): string[] {
    return this[STAGE].model?.cameras.map(({ name }) => name) ?? [];
  }

  get #camera(): Viewer['camera'] {
    const { camera } = this[UPDATE]();
    camera.flush();
    return camera;
  }

  // Animation

  /** The names of the model's clips. */
  get availableAnimations(): string[] {
    return [...(this.#animation?.animator?.names ?? [])];
  }

  /** The names of the clips that play along with the chosen one. */
  get appendedAnimations(): string[] {
    return this.#animation?.animator?.appendedNames ?? [];
  }

  /** The length of the chosen clip, in seconds. */
  get duration(): number {
    return this.#animation?.animator?.duration ?? 0;
  }

  /** Whether the animation stands still. */
  get paused(): boolean {
    return this.#animation?.animator?.paused ?? true;
  }

  /** The position in the chosen clip, in seconds. */
  get currentTime(): number {
    return this.#animation?.animator?.currentTime ?? 0;
  }

  set currentTime(seconds: number) {
    this.#animation?.control((animator) => (animator.currentTime = seconds));
  }

  /** The speed of the animation. A negative one plays it backwards. */
  get timeScale(): number {
    return this[STAGE].timeScale;
  }

  set timeScale(value: number) {
    if (isFinite(value)) this[STAGE].timeScale = +(value ?? 1);
    this[STAGE].wake();
  }

  /** Plays the chosen clip, for ever or for a number of `repetitions`. */
  play(options?: PlayOptions): void {
    this.#animation?.control((animator) => animator.play(options), 'play');
  }

  /** Stops the animation where it is. */
  pause(): void {
    if (!this.paused) this.#animation?.control((animator) => animator.pause(), 'pause');
  }

  /** Plays another clip along with the chosen one. */
  appendAnimation(name: string, options?: AppendOptions): void {
    this.#animation?.control((animator) => animator.append(name, options), 'append-animation');
  }

  /** Fades out a clip that was appended. */
  detachAnimation(name: string, options?: DetachOptions): void {
    this.#animation?.control((animator) => animator.detach(name, options), 'detach-animation');
  }

  get #animation(): AnimationController | undefined {
    return this[UPDATE]().features.running.animation;
  }

  // Content

  /** The loaded model's materials, nodes and metadata. */
  get model(): ModelApi | undefined {
    return this[VIEWER].content.model;
  }

  /** The names of the model's material variants. */
  get availableVariants(): string[] {
    return [...(this[STAGE].model?.variants ?? [])];
  }

  /** A copy of the glTF document as it was written. */
  get originalGltfJson(): object | null {
    return this[VIEWER].model.gltfJson;
  }

  /** The size of the box around the framed content, in metres. */
  getDimensions(): Vector3D {
    return vector3D(sizeOf(this.#camera.framing.bounds));
  }

  /** The centre of the box around the framed content. */
  getBoundingBoxCenter(): Vector3D {
    return vector3D(centerOf(this.#camera.framing.bounds));
  }

  /** Whether the file carries its own shadow, as a see-through sheet below or behind the model. */
  hasBakedShadow(): boolean {
    return !!this[VIEWER].features.running.bakedShadows?.sheets.length;
  }

  /** Loads an image for a material's `setTexture()`. */
  createTexture(url: string): Promise<ModelTexture> {
    return this[VIEWER].content.createTexture(url);
  }

  /** A texture to draw on: paint `source.element`, then call `source.update()`. */
  createCanvasTexture(): ModelTexture {
    return this[VIEWER].content.createCanvasTexture();
  }

  /** A texture that plays a video, muted and in a loop. */
  createVideoTexture(url: string): ModelTexture {
    return this[VIEWER].content.createVideoTexture(url);
  }

  // Pointing

  /** Moves a hotspot. */
  updateHotspot(config: HotspotConfig): void {
    this[VIEWER].content.updateHotspot(config);
  }

  /** Where a hotspot is, in the scene and on screen. */
  queryHotspot(name: string): HotspotData | null {
    return this[VIEWER].content.queryHotspot(name);
  }

  /** The surface under a point given in client coordinates. */
  positionAndNormalFromPoint(x: number, y: number): SurfacePoint | null {
    return this[VIEWER].content.positionAndNormalFromPoint(x, y);
  }

  /** The material under a point given in client coordinates. */
  materialFromPoint(x: number, y: number): ModelMaterial | null {
    return this[VIEWER].content.materialFromPoint(x, y);
  }

  /** A `data-surface` value for the spot under a point given in client coordinates. */
  surfaceFromPoint(x: number, y: number): string | null {
    return this[VIEWER].content.surfaceFromPoint(x, y);
  }

  /** The model's node under a point given in client coordinates. */
  nodeFromPoint(x: number, y: number): ModelNode | null {
    return this[VIEWER].content.nodeFromPoint(x, y);
  }

  // Output

  /**
   * Resolves once every pending load and change is on screen and a still picture has finished
   * refining; while something moves, after the next frame. It loads and draws even a lazy or
   * hidden element. Rejects with the error if there is one,
   * and with an `AbortError` if the element is removed from the page.
   */
  whenSettled(): Promise<void> {
    const { stage, presenter } = this[UPDATE]();
    return stage.demand(() => presenter.whenSettled());
  }

  /**
   * The settled picture. The options are `mimeType`, `qualityArgument`, `width`, `height`,
   * `idealAspect` and `background`.
   */
  toBlob(options?: BlobOptions): Promise<Blob> {
    return this[STAGE].demand(async () => {
      const [{ takeScreenshot }] = await Promise.all([
        lazy(() => import('./viewer/screenshot.js')),
        this.whenSettled(),
      ]);
      return takeScreenshot(this[VIEWER], options ?? {});
    });
  }

  /** The picture that was last drawn. A JPEG lies on the colour behind the element. */
  toDataURL(type?: string, quality?: number): string {
    this[STAGE].backend?.flush?.();
    return this[VIEWER].content.dataUrlOf(this[STAGE].tree.canvas, type, quality);
  }

  /**
   * What is on screen as a GLB, with its clips and variants. The options are `binary`, `onlyVisible`,
   * `maxTextureSize`, `forceIndices` and `includeCustomExtensions`.
   */
  async exportScene(options?: SceneExportOptions): Promise<Blob> {
    return (await lazy(() => import('./viewer/export.js'))).exportScene(this[STAGE], options);
  }

  /** What is on screen as a USDZ. Resolves to an object URL, which the caller revokes. */
  async prepareUSDZ(): Promise<string> {
    return (await lazy(() => import('./viewer/export.js'))).prepareUsdz(this[STAGE]);
  }

  /** The `backend` in use, the last frame's draws and triangles, the GPU memory in use, and the frames drawn so far. */
  get stats(): Stats {
    return this[VIEWER].presenter.link.stats;
  }

  /** The signed distance field of the framed content in its present pose. It needs WebGPU. */
  getSdf(): ReturnType<Inspector['getSdf']> {
    return this[STAGE].demand(async () => {
      const [inspector] = await Promise.all([
        this[VIEWER].features.get('inspector'),
        this.whenSettled(),
      ]);
      if (!inspector) throw new Error('The code for distance fields could not be fetched.');
      return inspector.getSdf();
    });
  }

  // AR

  /** Whether `activateAR()` has a way into AR. */
  get canActivateAR(): boolean {
    return !!this[UPDATE]().features.running.ar?.mode;
  }

  /** Starts AR by the first of `ar-modes` that works. Call it from a click or a tap. */
  async activateAR(): Promise<void> {
    const { features } = this[UPDATE]();
    await (features.running.ar ?? (await features.get('ar')))?.activate();
  }
}
