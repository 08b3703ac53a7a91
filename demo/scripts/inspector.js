import './site.js';
import { DEBUG_VIEWS, MODELS } from './catalog.js';
import { $, chip, create } from './dom.js';
import { acceptDrops, connectFileButton } from './files.js';
import { connectPlayButton } from './play-button.js';

const viewer = $('taos-model');
const options = $('form').elements;
const views = Object.assign({}, ...Object.values(DEBUG_VIEWS));

function applyOptions() {
  const view = options.view.value;
  viewer.debug = view || null;
  viewer.sdfSlice = `${options.axis.value} ${options.slice.value}`;
  viewer.sdfResolution = Number(options.resolution.value);
  $('.legend').replaceChildren(
    view && create('code', { class: 'tag' }, `debug="${view}" `),
    views[view][1],
  );
}

function open(files) {
  options.model.value = '';
  viewer.src = null;
  viewer.alt = 'Your model';
  viewer.load(files);
}

for (const [group, members] of Object.entries(DEBUG_VIEWS)) {
  for (const [view, [label]] of Object.entries(members)) {
    $(`#${group}`).append(chip('view', view, view === 'sdf-slice', label));
  }
}
options.model.append(...Object.keys(MODELS).map((name) => new Option(name)));
options.model.append(create('option', { value: '', hidden: true }, 'Your model'));
options.model.addEventListener('change', () => Object.assign(viewer, MODELS[options.model.value]));

$('form').addEventListener('input', ({ target }) => {
  if (target === options.slice || target === options.axis) options.view.value = 'sdf-slice';
  applyOptions();
});
acceptDrops(open);
connectFileButton($('#open'), open);
connectPlayButton($('#play'), viewer);

// WebGL draws the model and every other view, but has no distance fields.
if (!(await viewer.constructor.isSupported())) {
  $('#field').disabled = $('#slicing').disabled = true;
  $('#field legend').append(' (needs WebGPU)');
  options.view.value = 'normal';
}
applyOptions();
