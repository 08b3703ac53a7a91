// The strip under the playground's picture: the clip's timeline, and statistics.
import { $, create } from './dom.js';
import { connectPlayButton } from './play-button.js';

const REFRESH_MS = 250;

const count = (value) => value.toLocaleString('en');
const length = (metres) => Number(metres.toPrecision(3));

const FIGURES = {
  Triangles: ({ stats }) => count(stats.triangles),
  Draws: ({ stats }) => count(stats.draws),
  'GPU memory': ({ stats }) => `${(stats.gpuBytes / 1e6).toFixed(1)} MB`,
  'Frames drawn': ({ stats }) => count(stats.framesDrawn),
  Size: (viewer) => {
    const { x, y, z } = viewer.getDimensions();
    return `${[x, y, z].map(length).join(' × ')} m`;
  },
  Backend: ({ stats }) => ({ webgpu: 'WebGPU', webgl: 'WebGL 2' })[stats.backend] ?? '–',
};

export function connectStatistics(viewer) {
  for (const [name, read] of Object.entries(FIGURES)) {
    const value = create('dd', {}, '–');
    $('.figures').append(create('div', {}, create('dt', { class: 'label' }, name), value));
    setInterval(() => (value.textContent = viewer.loaded ? read(viewer) : '–'), REFRESH_MS);
  }
}

export function connectTimeline(viewer) {
  const slider = $('#time');
  const follow = () => {
    const { currentTime, duration } = viewer;
    const text = `${currentTime.toFixed(2)} / ${duration.toFixed(2)} s`;
    if ($('#seconds').value !== text) {
      Object.assign(slider, { max: duration, value: currentTime });
      $('#seconds').value = text;
    }
    requestAnimationFrame(follow);
  };
  const listClips = () => {
    const names = viewer.availableAnimations;
    $('#transport').disabled = names.length === 0;
    const clips = names.map((name) => new Option(name, name, false, name === viewer.animationName));
    $('#clip').replaceChildren(...(clips.length > 0 ? clips : [new Option('No clips')]));
  };

  slider.addEventListener('input', () => {
    viewer.pause();
    viewer.currentTime = slider.valueAsNumber;
  });
  viewer.addEventListener('load', listClips);
  viewer.addEventListener('error', listClips);
  connectPlayButton($('#play'), viewer);
  listClips();
  follow();
}
