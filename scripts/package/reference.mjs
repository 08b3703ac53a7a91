// npm run docs: writes docs/elements.md from the doc comments of the elements.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { ROOT } from '../paths.mjs';
import { keywordsOf, readElements } from './manifest.mjs';

export const REFERENCE_FILE = join(ROOT, 'docs/elements.md');

const INTRODUCTION = `# Element reference

<!-- Written by \`npm run docs\` from the doc comments in src/elements. Edit those. -->

These rules hold for every element:

- Each attribute has a camelCase property. A change to either shows in the next frame, and removing an attribute restores its default.
- Space is right-handed, with +Y up, in metres. A vector is numbers split by spaces or commas. Lengths take \`m\`, \`cm\` or \`mm\`. Angles take \`deg\`, \`rad\` or \`turn\`, and a bare angle is in degrees unless its entry says otherwise. Colours are CSS colours.
- A flag is on when it is present, unless its text is \`false\`.
- A bad value keeps the default and raises one \`warning\` event.
`;

const code = (text) => (text ? `\`${text}\`` : '');
const cell = (text = '') => text.replace(/\s+/g, ' ').replaceAll('|', '\\|');

function table(title, columns, items = []) {
  if (items.length === 0) return '';
  const head = Object.keys(columns);
  const rows = items.map((item) => Object.values(columns).map((read) => cell(read(item))));
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  return `### ${title}\n\n${lines.join('\n')}\n\n`;
}

function valueOf(attribute) {
  const kind = { boolean: 'flag', string: 'text' }[attribute.type.text] ?? attribute.type.text;
  return keywordsOf(attribute).map(code).join(' ') || kind;
}

function signatureOf(element, member) {
  const parameters = member.parameters?.map(
    ({ name, optional, default: initial }) => `${name}${optional || initial ? '?' : ''}`,
  );
  const call = member.kind === 'method' ? `(${parameters?.join(', ') ?? ''})` : '';
  return code(`${member.static ? `${element.name}.` : ''}${member.name}${call}`);
}

function section(element) {
  const Name = ({ name }) => code(name) || '(default)';
  const Default = (item) => code(item.default);
  const Meaning = ({ description }) => description;
  const signature = (member) => signatureOf(element, member);
  const members = (kind) => element.members.filter((each) => each.kind === kind && !each.attribute);
  const Type = ({ type, readonly }) => code(type?.text) + (readonly ? ' (read-only)' : '');
  return [
    `## \`<${element.tagName}>\`\n\n${element.description}\n\n`,
    table('Attributes', { Name, Value: valueOf, Default, Meaning }, element.attributes),
    table('Other properties', { Name: signature, Type, Meaning }, members('field')),
    table(
      'Methods',
      { Name: signature, Returns: (method) => code(method.return?.type.text), Meaning },
      members('method'),
    ),
    table('Events', { Name, When: Meaning }, element.events),
    table('Slots', { Name, Meaning }, element.slots),
    table('CSS properties', { Name, Default, Meaning }, element.cssProperties),
    table('CSS parts', { Name, Meaning }, element.cssParts),
  ].join('');
}

export async function elementReference() {
  const text = `${INTRODUCTION}\n${readElements().map(section).join('')}`;
  return format(text, { ...(await resolveConfig(REFERENCE_FILE)), filepath: REFERENCE_FILE });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(REFERENCE_FILE, await elementReference());
}
