// Declarations that let the tags be written in TSX.

/** JSX may give a number where the attribute is text, as in `scale={2}`. */
const valueType = ({ type: { text } }) =>
  ['string', 'number'].includes(text) ? 'string | number' : text;

function eventType(className, { name, type }) {
  return type?.text ?? (className === 'TaosModel' ? `Taos.TaosModelEventMap['${name}']` : 'Event');
}

function attributesInterface({ name, attributes, events = [] }) {
  const member = (key, type, description) => `  /** ${description} */\n  '${key}'?: ${type};`;
  return [
    `interface ${name}Attributes {`,
    ...attributes.map((each) => member(each.name, valueType(each), each.description)),
    ...events.map((each) =>
      member(`on${each.name}`, `(event: ${eventType(name, each)}) => void`, each.description),
    ),
    '}',
  ].join('\n');
}

export function jsxTypes(elements) {
  const tags = (propsOf) =>
    elements.map(({ name, tagName }) => `'${tagName}': ${propsOf(name)};`).join('\n      ');
  return `import type * as Taos from './taos.js';

${elements.map(attributesInterface).join('\n\n')}

/** Each tag's attributes and event handlers, for any JSX library. */
export interface TaosElements {
      ${tags((name) => `${name}Attributes`)}
}

type Ref<Element> = { current: Element | null } | ((element: Element | null) => void) | null;

/** It names none of React's types, so that it also compiles where React is not installed. */
type ReactProps<Tags, Element, Attributes> = Attributes & { ref?: Ref<Element> } &
  (Tags extends { div: infer Usual } ? Omit<Usual, keyof Attributes | 'ref'> : unknown);

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      ${tags((name) => `ReactProps<IntrinsicElements, Taos.${name}, ${name}Attributes>`)}
    }
  }
}

export {};
`;
}
