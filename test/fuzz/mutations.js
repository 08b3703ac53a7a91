// Each mutation takes bytes and a source of random numbers, and gives new bytes.

/** Marsaglia's xorshift. `random(n)` is a whole number below n. */
export function randomSource(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  const random = (count) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * count);
  };
  random.pick = (items) => items[random(items.length)];
  return random;
}

const EDGES = [
  0,
  1,
  2,
  3,
  4,
  7,
  -1,
  -2,
  127,
  128,
  255,
  256,
  65535,
  65536,
  1e6,
  1e9,
  2 ** 31 - 1,
  2 ** 31,
  2 ** 32 - 1,
];
const NUMBERS = [...EDGES, 0.5, -0.5, 2 ** 53, 1e38, 1e39, 1e308, -1e308, 1e-320];
const FLOAT_BITS = [0x7f800000, 0xff800000, 0x7fc00000, 0x7f7fffff];
const WORDS = [
  '',
  'nan',
  '1e999',
  '-',
  '/',
  '//',
  '\\',
  '#',
  '\n',
  '\0',
  '"',
  '__proto__',
  'constructor',
  'length',
  '../',
  '%',
  'data:,',
];

const splice = (items, start, length, added) =>
  Buffer.concat([items.subarray(0, start), added, items.subarray(start + length)]);

export function mutateBytes(original, random) {
  const bytes = Buffer.from(original);
  if (bytes.length < 4) return bytes;
  // Headers hold most of the decisions.
  const at = random(Math.min(bytes.length - 3, random.pick([128, 512, Infinity, Infinity])));
  const length = 1 + random(random.pick([4, 64]));
  const from = random(bytes.length);
  const write = (change) => () => (change(), bytes);
  return random.pick([
    write(() => (bytes[at] ^= 1 << random(8))),
    write(() => (bytes[at] = random(256))),
    write(() => bytes.writeUInt32LE(random.pick([...EDGES, ...FLOAT_BITS]) >>> 0, at)),
    write(() => bytes.writeUInt32LE(random.pick([...EDGES, ...FLOAT_BITS]) >>> 0, at & ~3)),
    write(() => bytes.copy(bytes, at, from, from + length)),
    () => splice(bytes, at, length, Buffer.of()),
    () => splice(bytes, at, 0, bytes.subarray(from, from + length)),
    () => bytes.subarray(0, from),
  ])();
}

export function mutateText(bytes, random) {
  const pieces = Buffer.from(bytes)
    .toString('latin1')
    .split(random.pick([/(\n)/, /([\s/]+)/, /([\s/]+)/]));
  const at = 2 * random(Math.ceil(pieces.length / 2));
  const replacements = [
    random.pick(NUMBERS),
    random(9),
    random.pick(WORDS),
    random.pick(pieces),
    `${pieces[at]}${pieces[at + 1] ?? ' '}`.repeat(2 + random(50)),
  ];
  pieces[at] = random.pick(replacements);
  return Buffer.from(pieces.join(''), 'latin1');
}

/** Changes one number, and leaves the syntax around it whole. */
export function mutateNumber(bytes, random) {
  const pieces = bytes.toString('latin1').split(/((?<![\w.])-?\d+(?:\.\d+)?)/);
  if (pieces.length > 1)
    pieces[2 * random(pieces.length >> 1) + 1] = random.pick([...NUMBERS, 'nan', '-inf']);
  return Buffer.from(pieces.join(''), 'latin1');
}

/** Drops or moves an assignment, or gives it another's value. */
export function mutateLine(bytes, random) {
  const lines = bytes.toString('latin1').split('\n');
  const assignments = [...lines.keys()].filter((at) => / = .*[^([{]$/.test(lines[at]));
  if (assignments.length === 0) return bytes;
  const [at, from] = [random.pick(assignments), random.pick(assignments)];
  const crossed = `${lines[at].split(' = ')[0]} = ${lines[from].split(' = ')[1]}`;
  lines[at] = random.pick(['', lines[from], crossed]);
  return Buffer.from(lines.join('\n'), 'latin1');
}

/** Changes one value of XML or STEP, and mostly leaves the rest readable. */
export function mutateValue(bytes, random) {
  const pieces = Buffer.from(bytes)
    .toString('latin1')
    .split(/([\s"'<>=(),;]+)/);
  const places = [...pieces.keys()].filter((at) => at % 2 === 0);
  const at = random.pick(places);
  const kind = (piece) =>
    /^[#.]?[\da-z]?/i.exec(piece)[0].replace(/\d/, '0').replace(/[a-z]/i, 'a');
  const kin = places.filter((other) => kind(pieces[other]) === kind(pieces[at]));
  const [any, like] = [random.pick([...NUMBERS, ...WORDS]), pieces[random.pick(kin)]];
  pieces[at] = random.pick([any, random(9), like, like]);
  return Buffer.from(pieces.join(''), 'latin1');
}

function placesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

/** Changes, removes, repeats or transplants one value, and leaves the JSON well formed. */
function mutateDocument(text, random) {
  const document = JSON.parse(text);
  const places = placesIn(document);
  const [holder, key] = random.pick(places);
  const kin = places.filter(
    ([other, name]) => name === key || typeof other[name] === typeof holder[key],
  );
  const copyOf = ([other, name]) => structuredClone(other[name]);
  random.pick([
    () => (holder[key] = random.pick(NUMBERS)),
    () => (holder[key] = random(6)),
    () => (holder[key] = random.pick([null, true, [], {}, [[]], [null], ...WORDS])),
    () => (holder[key] = copyOf(random.pick(kin))),
    () => (Array.isArray(holder) ? holder.splice(key, 1) : delete holder[key]),
    () => {
      const place = random.pick(places);
      if (Array.isArray(holder)) holder.push(copyOf([holder, key]));
      else holder[place[1]] = copyOf(place);
    },
  ])();
  return JSON.stringify(document);
}

export function mutateGltf(bytes, random) {
  return Buffer.from(mutateDocument(bytes.toString(), random));
}

export function mutateGlb(bytes, random) {
  const oldLength = bytes.readUInt32LE(12);
  const json = mutateGltf(bytes.subarray(20, 20 + oldLength), random);
  const padded = Buffer.concat([json, Buffer.alloc(-json.length & 3, ' ')]);
  const glb = splice(bytes, 20, oldLength, padded);
  glb.writeUInt32LE(glb.length, 8);
  glb.writeUInt32LE(padded.length, 12);
  return glb;
}

/** The case of this number, for one of the targets. */
export function inputOf(number, { seeds, mutations }) {
  const random = randomSource(number);
  let bytes = Buffer.from(random.pick(seeds));
  for (let count = 1 + random(4); count > 0; count--) bytes = random.pick(mutations)(bytes, random);
  return bytes;
}
