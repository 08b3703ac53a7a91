import './site.js';
import { $, chip, create } from './dom.js';
import { showCode } from './highlight.js';
import { startTag } from './markup.js';

/** Each choice has a swatch, and either a variant of the file's or attributes for a `<taos-material>`. */
const CHOICES = {
  fabric: {
    Moss: { swatch: '#2f6b55', variant: 'Moss' },
    Terracotta: { swatch: '#a5533a', variant: 'Terracotta' },
    Midnight: { swatch: '#2a3f75', variant: 'Midnight' },
    Custom: { swatch: 'conic-gradient(#c2582f, #e3a23c, #2c8c85, #4f63b8, #c2582f)' },
  },
  wood: {
    Walnut: { swatch: '#6d472c' },
    Smoked: { swatch: '#30231b', material: { name: 'Walnut', color: '#777' } },
    Chalk: { swatch: '#e6dfd2', material: { name: 'Walnut', color: '#e6dfd2', map: 'none' } },
  },
  feet: {
    Brass: { swatch: '#d9b264' },
    Steel: { swatch: '#c3c8ce', material: { name: 'Brass', color: '#d5d9de' } },
    Black: { swatch: '#26272a', material: { name: 'Brass', color: '#333', roughness: 0.5 } },
  },
};

const viewer = $('taos-model');
const options = $('form').elements;

const chosen = (group) => CHOICES[group][$(`[name=${group}]:checked`).value];

function applyOptions() {
  const { variant } = chosen('fabric');
  const dye = !variant && { name: 'Fabric', color: options.dye.value, sheen: options.dye.value };
  const materials = [dye, chosen('wood').material, chosen('feet').material].filter(Boolean);

  viewer.variantName = variant ?? null;
  for (const old of viewer.querySelectorAll('taos-material')) old.remove();
  viewer.append(...materials.map((attributes) => create('taos-material', attributes)));

  $('#custom').hidden = !dye;
  viewer.dimensions = options.dimensions.checked;
  for (const pin of viewer.querySelectorAll('.pin')) pin.hidden = !options.details.checked;

  const lines = [
    startTag('taos-model', { src: viewer.src, 'variant-name': variant }),
    ...materials.map(
      (each) => `${startTag('taos-material', each, { indent: '  ' })}</taos-material>`,
    ),
    '</taos-model>',
  ];
  showCode($('pre'), lines.join('\n'));
}

let photographUrl;

async function takePhotograph({ target: button }) {
  const { quality } = viewer;
  button.disabled = true;
  Object.assign($('progress'), { hidden: false, value: 0 });
  viewer.quality = 'best';
  try {
    const blob = await viewer.toBlob();
    if (photographUrl) URL.revokeObjectURL(photographUrl);
    photographUrl = URL.createObjectURL(blob);
    create('a', { href: photographUrl, download: 'chair.png' }).click();
    $('#photograph-status').textContent = 'Saved as chair.png.';
  } catch (error) {
    $('#photograph-status').textContent = error.message;
  }
  viewer.quality = quality;
  $('progress').hidden = true;
  button.disabled = false;
}

for (const [group, choices] of Object.entries(CHOICES)) {
  Object.entries(choices).forEach(([name, { swatch }], index) => {
    const dot = create('span', { class: 'swatch' });
    dot.style.background = swatch;
    $(`#${group}`).append(chip(group, name, index === 0, dot, name));
  });
}

$('form').addEventListener('input', applyOptions);
$('#photograph').addEventListener('click', takePhotograph);
viewer.addEventListener('trace-progress', ({ detail }) => ($('progress').value = detail.progress));
applyOptions();
