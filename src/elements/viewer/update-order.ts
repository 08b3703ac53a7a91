import type { AttributeName } from './attributes.js';
import type { Viewer } from './viewer.js';

/** Whether this update has set any of the attributes. */
export type Changed = (...names: AttributeName[]) => boolean;

/** `easing`: what moves will come to rest. `moving`: there is no end in sight. */
export type Motion = 'still' | 'easing' | 'moving';

/**
 * What runs, in which order, for each thing that can happen to a `<taos-model>`. The controllers
 * subscribe to nothing: they are called from here. One whose code is fetched on demand is passed
 * over until it has arrived, and catches up in its constructor.
 */
export class UpdateOrder {
  readonly #viewer: Viewer;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
  }

  /** Attributes were set. Lit's update calls this, and then renders the shadow tree. */
  attributesChanged(changed: Changed): void {
    const { stage, loading, presenter, poster, environment, camera, model, features } =
      this.#viewer;
    const { running } = features;
    // Nothing is downloaded until the controllers have seen all of the attributes.
    stage.holdDownloads(() => {
      // First, so that attributes meant for a new model are not tried on the old one.
      loading.update(changed);
      if (changed('backend')) {
        if (stage.error) this.backendWorthAnotherTry();
        else presenter.link.followChoice();
      }
      poster.update(changed);
      environment.update(changed);
      camera.turntable.update(changed);
      model.update(changed);
      features.update(changed);
      running.animation?.update(changed);
      running.bakedShadows?.update(changed);
      running.fileCamera?.update(changed);
      running.controls?.update(changed);
      running.inspector?.update(changed);
      running.ar?.update(changed);
      running.schema?.update(changed);
      running.linework?.update(changed);
      running.explosion?.update(changed);
      running.measuring?.update(changed);
      running.walk?.update(changed);
    });
    this.stateChanged();
    this.sceneChanged();
    environment.apply();
    // Last, as the camera frames whatever the others have made of the content.
    camera.update(changed);
  }

  /** `onScreen`, `uncovered`, `loaded`, `error` or `demanded` was set on the stage. */
  stateChanged(): void {
    const { stage, poster, environment, presenter, features, loading } = this.#viewer;
    // Waits a task, as moving an element takes it out of the page for a moment.
    if (stage.unseen) setTimeout(() => stage.unseen && this.#wentUnseen());
    poster.stateChanged();
    environment.reloadIfWanted();
    presenter.stateChanged();
    features.stateChanged();
    loading.startIfWanted();
    features.running.controls?.announcer.announce();
    stage.notify('state');
    stage.host.requestUpdate();
  }

  /** Something in the scene was changed. A first child may be a reason to start loading. */
  sceneChanged(): void {
    const { stage, presenter, loading } = this.#viewer;
    presenter.sceneChanged();
    loading.startIfWanted();
    stage.notify('invalidate');
  }

  /** Some node was given another look, or other edges. */
  styleChanged(what: 'looks' | 'linework'): void {
    const { features } = this.#viewer;
    if (features.running[what]) features.running[what].stale = true;
    else void features.get(what);
    this.sceneChanged();
  }

  /** Brings up to date what is made from the content, before it is drawn or exported. */
  dress(): void {
    const { looks, linework } = this.#viewer.features.running;
    looks?.follow();
    // Wide lines take the materials that looks give.
    linework?.follow();
  }

  /** A frame is due, though the scene is the same. */
  frameWanted(): void {
    this.#viewer.presenter.schedule();
  }

  /** The framed content has changed its extent. */
  extentChanged(): void {
    this.#viewer.camera.extentChanged();
    this.sceneChanged();
  }

  /** The element has a new size. */
  resized(): void {
    this.#viewer.camera.resized();
    this.sceneChanged();
  }

  /** `stage.model` was replaced or removed. `Loading` has the steps before and after this one. */
  modelChanged(completesDraft?: boolean): void {
    const { stage, camera, features } = this.#viewer;
    const { running } = features;
    running.animation?.modelChanged();
    running.bakedShadows?.modelChanged();
    running.fileCamera?.modelChanged();
    running.inspector?.modelChanged();
    running.explosion?.modelChanged();
    running.walk?.modelChanged(completesDraft);
    // Child elements apply their overrides, and hotspots look for what may hide them.
    stage.notify('model');
    // Last, as baked shadows and overrides change what there is to frame.
    if (completesDraft) camera.follow(false);
    else camera.frame();
  }

  /** `stage.backend` was created, or replaced after a loss or by one of another kind. */
  backendChanged(): void {
    this.#viewer.features.running.inspector?.backendChanged();
    this.sceneChanged();
  }

  /** The stage has an error that a new backend may not meet. */
  backendWorthAnotherTry(): void {
    const { stage, presenter, loading } = this.#viewer;
    presenter.link.drop();
    loading.recover();
    if (stage.host.isConnected) void presenter.link.connect();
  }

  /** A new backend's canvas has taken the last one's place. */
  canvasChanged(): void {
    const { stage, presenter } = this.#viewer;
    if (stage.host.isConnected) presenter.viewport.watch();
  }

  /** Moves everything on by `seconds`. The presenter draws straight after. */
  beforeFrame(seconds: number): Motion {
    const { stage, camera, features } = this.#viewer;
    const { animation, controls, explosion, walk } = features.running;
    let moving = !stage.presenting && camera.turntable.advance(seconds);
    if (animation?.advance(seconds)) moving = true;
    if (!stage.presenting && controls?.advance(seconds)) moving = true;
    // After the animation, so that child elements override its pose and lamps are dimmed from it.
    for (const ticker of stage.tickers) if (ticker(seconds)) moving = true;
    const exploding = explosion?.advance(seconds);
    this.dress();
    walk?.advance(seconds);
    // Last, as the camera follows the turntable, the controls and a file's animated camera.
    const easing = camera.advance(seconds);
    return moving ? 'moving' : easing || exploding ? 'easing' : 'still';
  }

  /** A frame was drawn. Calls that wait for the picture are answered straight after. */
  afterFrame(): void {
    const { stage, features } = this.#viewer;
    features.running.inspector?.afterFrame();
    // Hotspots, hovering and video textures follow the picture.
    stage.notify('frame');
  }

  /** Someone has moved the camera, so whatever else was moving it gives way. */
  userMovedCamera(): void {
    const { camera, features } = this.#viewer;
    camera.turntable.rest();
    features.running.fileCamera?.yieldToUser();
    features.running.controls?.yieldToUser();
  }

  /** The element has been off screen for a task, and no call is waiting for its picture. */
  #wentUnseen(): void {
    const { stage, environment, presenter, loading, features } = this.#viewer;
    if (stage.host.isConnected) return stage.backend?.releaseTargets();
    environment.stop();
    presenter.link.drop();
    loading.stop();
    features.running.inspector?.release();
  }
}
