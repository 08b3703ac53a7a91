import './site.js';
import { $, create } from './dom.js';
import { acceptDrops, connectFileButton } from './files.js';
import { showCode } from './highlight.js';
import { connectPlayButton, prefersStillness } from './play-button.js';

const robot = $('taos-model');

/** A visitor's model can be of any size, so it gets a viewer without the robot's stage. */
function open(files) {
  const viewer = create('taos-model', {
    alt: 'Your model',
    autoplay: !prefersStillness,
    'camera-controls': true,
    'touch-action': 'pan-y',
    'shadow-intensity': 1,
  });
  show(viewer);
  viewer.load(files);
  viewer.focus();
}

function show(viewer) {
  $('taos-model').replaceWith(viewer);
  $('#clips').hidden = viewer !== robot;
  $('#back').hidden = viewer === robot;
}

showCode($('#embed'), $('#embed').textContent);
acceptDrops(open);
connectFileButton($('#open'), open);
connectPlayButton($('#play'), robot);
$('#back').addEventListener('click', () => {
  show(robot);
  $('#open').focus();
});
$('#clips').addEventListener('change', ({ currentTarget: form }) => {
  robot.animationName = form.elements.clip.value;
});
