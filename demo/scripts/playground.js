// The HTML in the editor is the whole state: the menus edit it, and the picture follows it.
import './site.js';
import { DEBUG_VIEWS, MODELS } from './catalog.js';
import { $, create, setAttributes } from './dom.js';
import { acceptDrops, connectFileButton } from './files.js';
import { showCode } from './highlight.js';
import { attributesOf, parseViewer, startTag, withAttributes } from './markup.js';
import { prefersStillness } from './play-button.js';
import { connectStatistics, connectTimeline } from './playground-console.js';
import { connectExports } from './playground-export.js';

const TYPING_PAUSE_MS = 300;
const SUNSET = 'models/sunset.hdr';
const ENVIRONMENTS = {
  'Studio light': { 'environment-image': null, 'skybox-image': null },
  'Sunset light': { 'environment-image': SUNSET, 'skybox-image': null },
  'Sunset sky': { 'environment-image': null, 'skybox-image': SUNSET },
  'Lights only': { 'environment-image': 'none', 'skybox-image': null },
};
const FIRST_SOURCE = `${startTag('taos-model', {
  ...MODELS.Robot,
  autoplay: !prefersStillness,
  'camera-controls': true,
  'camera-orbit': '20deg 78deg 115%',
  'shadow-intensity': 1,
})}
  <!-- Edit anything. The picture follows. -->
  <taos-light color="#ffd9a8" intensity="0.8">
  </taos-light>
</taos-model>
`;

const viewer = $('taos-model');
const editor = $('textarea');
/** The visitor's own files, under the `src` that stands for them in the HTML. */
const ownFiles = new Map();
let shown = { attributes: {}, children: '' };
let typing;

function report(message) {
  $('.messages').prepend(create('li', {}, message));
}

/** The element warns of a value only once, so a warning is hidden while its cause is gone. */
function hideMendedWarnings(html) {
  for (const item of $('.messages').children) {
    const [cause] = /[\w-]+="[^"]*"/.exec(item.textContent) ?? [''];
    item.hidden = !html.includes(cause);
  }
}

function showModel(src) {
  const files = ownFiles.get(src);
  $('.messages').replaceChildren();
  viewer.src = files ? null : src;
  if (files) viewer.load(files);
}

function updateMenus(attributes) {
  const find = (table, matches) => Object.keys(table).find((name) => matches(table[name])) ?? '';
  $('#sample').value = find(MODELS, ({ src }) => src === attributes.src);
  $('#environment').value = find(ENVIRONMENTS, (wanted) =>
    Object.entries(wanted).every(([name, value]) => (attributes[name] ?? null) === value),
  );
  $('#debug').value = attributes.debug ?? '';
  if (attributes['animation-name']) $('#clip').value = attributes['animation-name'];
}

/** Changes only what differs, so that the model, the camera and the clip stay as they are. */
function applySource() {
  const wanted = parseViewer(editor.value);
  $('#status').textContent = wanted ? '' : 'The HTML needs a <taos-model> element.';
  if (!wanted) return;
  const { src, ...attributes } = attributesOf(wanted);
  const removed = Object.keys(shown.attributes).map((name) => [name, null]);
  setAttributes(viewer, { ...Object.fromEntries(removed), ...attributes });
  if (src !== shown.src) showModel(src);
  if (wanted.innerHTML !== shown.children) viewer.innerHTML = wanted.innerHTML;
  shown = { src, attributes, children: wanted.innerHTML };
  updateMenus({ src, ...attributes });
  hideMendedWarnings(editor.value);
}

function highlight() {
  // A last line that is empty would take no room.
  showCode($('.editor pre'), `${editor.value} `);
}

function edit(changes) {
  const source = parseViewer(editor.value) ? editor.value : FIRST_SOURCE;
  editor.value = withAttributes(source, changes);
  highlight();
  applySource();
}

function switchModel(attributes) {
  edit({ ...attributes, 'animation-name': null, 'variant-name': null });
}

function open(files) {
  const formats = [/\.glb$/i, /\.gltf$/i, /\.(obj|usd[acz]?|3mf|stl|ply|ste?p|ige?s|zip)$/i, /./];
  const model = formats.map((format) => files.find(({ name }) => format.test(name))).find(Boolean);
  const src = model.webkitRelativePath || model.name;
  ownFiles.clear();
  ownFiles.set(src, files);
  // A new version of a file has the same name.
  shown.src = undefined;
  switchModel({ src, alt: 'Your model' });
}

function fillMenu(menu, table, other, onChoice) {
  menu.append(...Object.keys(table).map((name) => new Option(name)));
  menu.append(create('option', { value: '', hidden: true }, other));
  menu.addEventListener('change', () => onChoice(table[menu.value]));
}

fillMenu($('#sample'), MODELS, 'Your model', switchModel);
fillMenu($('#environment'), ENVIRONMENTS, 'Your environment', edit);
const views = Object.values(DEBUG_VIEWS).flatMap(Object.keys).filter(Boolean);
$('#debug').append(new Option('No debug view', ''), ...views.map((view) => new Option(view)));
$('#debug').addEventListener('change', ({ target }) => edit({ debug: target.value || null }));
$('#clip').addEventListener('change', ({ target }) => edit({ 'animation-name': target.value }));

editor.addEventListener('input', () => {
  highlight();
  clearTimeout(typing);
  typing = setTimeout(applySource, TYPING_PAUSE_MS);
});
for (const type of ['warning', 'error']) {
  viewer.addEventListener(type, ({ detail }) => report(detail.message));
}
acceptDrops(open);
connectFileButton($('#open'), open);
connectFileButton($('#open-folder'), open, { folder: true });
connectTimeline(viewer);
connectStatistics(viewer);
connectExports(viewer, editor);
edit({});
