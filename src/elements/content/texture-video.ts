import type { TextureImage } from '../../scene/texture.js';
import type { Stage } from '../stage.js';
import { isInUse, loadedModelsOf } from './stage-models.js';
import type { TextureBinding } from './texture-binding.js';

function shows(stage: Stage | undefined, image: TextureImage): boolean {
  if (!stage?.host.isConnected) return false;
  return loadedModelsOf(stage).some((model) =>
    model.materials.some(
      (material) =>
        Object.values(material.textures).some((texture) => texture?.image === image) &&
        isInUse(model, material),
    ),
  );
}

/** The stage must not keep a video that nothing else has. */
function followFrames(stage: Stage, player: WeakRef<VideoPlayer>): void {
  const stop = stage.on('frame', () => (player.deref() ? player.deref()!.follow() : stop()));
}

/**
 * Plays a texture's video while a material in the page shows it. A browser keeps a playing video
 * alive, so nothing here holds an element strongly.
 */
export class VideoPlayer {
  readonly #video: HTMLVideoElement;
  readonly #binding: TextureBinding;
  /** The stages that have had the texture in a material. */
  #stages: WeakRef<Stage>[] = [];
  /** Whether a material showed it at the last check. Only a change plays or pauses the video. */
  #shown = true;
  /** Whether it was playing when it was last shown, and the page has not paused it since. */
  #suspended = false;

  constructor(video: HTMLVideoElement, binding: TextureBinding) {
    this.#video = video;
    this.#binding = binding;
    binding.onUse = (stage) => this.#addStage(stage);
    // A hidden tab presents no frames.
    video.addEventListener('timeupdate', () => this.follow());
    // Pausing a video that is paused already fires no event.
    video.pause = () => {
      this.#suspended = false;
      HTMLMediaElement.prototype.pause.call(video);
    };
  }

  start(): void {
    // It may have been put in a slot before this code came.
    for (const stage of this.#binding.stages) this.#addStage(stage);
    this.#video.requestVideoFrameCallback(this.#showFrame);
  }

  follow(): void {
    const video = this.#video;
    const { image } = this.#binding.current;
    const shown = video.isConnected || this.#stages.some((stage) => shows(stage.deref(), image));
    if (shown === this.#shown) return;
    this.#shown = shown;
    if (!shown && !video.paused) {
      video.pause();
      this.#suspended = true;
    } else if (shown && this.#suspended) this.#play();
  }

  readonly #showFrame = (): void => {
    this.#binding.refresh();
    this.follow();
    this.#video.requestVideoFrameCallback(this.#showFrame);
  };

  #play(): void {
    this.#suspended = false;
    // Where autoplay is refused the first frame shows, and a bad file is reported when it is drawn.
    this.#video.play().catch(() => {});
  }

  #addStage(stage: Stage): void {
    this.#stages = this.#stages.filter((known) => known.deref());
    if (!this.#stages.some((known) => known.deref() === stage)) {
      this.#stages.push(new WeakRef(stage));
      followFrames(stage, new WeakRef(this));
    }
    this.follow();
  }
}
