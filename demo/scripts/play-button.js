export const prefersStillness = matchMedia('(prefers-reduced-motion: reduce)').matches;

/** Has `button` play and pause the viewer's animation. */
export function connectPlayButton(button, viewer) {
  if (prefersStillness) viewer.autoplay = false;
  const update = () => {
    button.textContent = viewer.paused ? 'Play' : 'Pause';
    button.disabled = viewer.availableAnimations.length === 0;
  };
  for (const type of ['load', 'error', 'play', 'pause']) viewer.addEventListener(type, update);
  button.addEventListener('click', () => (viewer.paused ? viewer.play() : viewer.pause()));
  update();
}
