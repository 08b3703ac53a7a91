import './site.js';
import { $, create } from './dom.js';
import { showCode } from './highlight.js';
import { startTag } from './markup.js';
import { connectPlayButton } from './play-button.js';

const { cos, sin, PI } = Math;
/** The lights circle in lanes, between the rings of stones. */
const LANES = [
  { radius: 1.3, color: '#ffb347', speed: 0.3 },
  { radius: 2.7, color: '#ff6a5c', speed: -0.14 },
  { radius: 4.1, color: '#25d0c0', speed: 0.09 },
  { radius: 5.5, color: '#4f7dff', speed: -0.07 },
  { radius: 6.9, color: '#b05cff', speed: 0.05 },
];

const viewer = $('taos-model');
const options = $('form').elements;
const lanterns = [];
let loops = 0;

/** Spreads the whole numbers evenly from 0 to 1, in another order for each `prime`. */
const scatter = (index, prime) => (index * Math.sqrt(prime)) % 1;

function addStones() {
  for (const [ring, lane] of LANES.entries()) {
    const radius = lane.radius + 0.7;
    const count = Math.round(radius * 4);
    for (let i = 0; i < count; i++) {
      const angle = (2 * PI * (i + 0.5)) / count;
      // Those in front are low, so that the robot can be seen.
      const height = (0.45 + 0.12 * ring + 0.4 * scatter(i, 2)) * (1 - 0.4 * cos(angle));
      const stone = create('taos-primitive', {
        position: `${radius * sin(angle)} ${height / 2 - 0.12} ${radius * cos(angle)}`,
        rotation: `0 ${angle}rad 0`,
        scale: `0.3 ${height} 0.18`,
        color: '#b8b0a6',
        roughness: 0.8,
      });
      $('#stones').append(stone);
    }
  }
}

function addLantern(index) {
  // The square root gives the longer, outer lanes more of the lights.
  const lane = LANES[Math.floor(LANES.length * Math.sqrt(scatter(index, 3)))];
  const light = { type: 'point', color: lane.color, intensity: 0.25, range: 1.1 };
  const bulb = {
    type: 'sphere',
    radius: 0.018,
    segments: 8,
    color: 'black',
    emissive: lane.color,
    'emissive-strength': 30,
  };
  const element = create('taos-light', light, create('taos-primitive', bulb));
  $('#lanterns').append(element);
  lanterns.push({
    element,
    lane,
    // The golden angle spreads any number of them evenly around the lane.
    start: PI * (1 + Math.sqrt(5)) * lanterns.filter((other) => other.lane === lane).length,
    radius: lane.radius + 0.8 * (scatter(index, 7) - 0.5),
    speed: lane.speed * (0.7 + 0.6 * scatter(index, 11)),
  });
  if (index > 0) return;
  const inner = `${startTag('taos-primitive', bulb, { indent: '  ' })}</taos-primitive>`;
  showCode($('pre'), `${startTag('taos-light', light)}\n${inner}\n</taos-light>`);
}

/** The lights keep the robot's time, so that one button pauses both. */
const now = () => loops * viewer.duration + viewer.currentTime;

function placeLanterns(seconds) {
  for (const { element, radius, speed, start } of lanterns) {
    const angle = start + speed * seconds;
    const height = 0.45 + 0.32 * sin(0.8 * seconds + 9 * start);
    element.position = [radius * sin(angle), height, radius * cos(angle)];
  }
}

function applyOptions() {
  const count = options.count.valueAsNumber;
  while (lanterns.length < count) addLantern(lanterns.length);
  for (const { element } of lanterns.splice(count)) element.remove();
  placeLanterns(now());
  viewer.bloom = options.bloom.valueAsNumber;
  viewer.debug = options.ranges.checked ? 'lights' : null;
  options.shown.value = count;
  options.glow.value = viewer.bloom.toFixed(2);
}

let placedAt = 0;
requestAnimationFrame(function frame() {
  if (now() !== placedAt) placeLanterns((placedAt = now()));
  requestAnimationFrame(frame);
});

viewer.addEventListener('loop', ({ detail }) => (loops = detail.count));
$('form').addEventListener('input', applyOptions);
connectPlayButton($('#play'), viewer);
addStones();
applyOptions();
