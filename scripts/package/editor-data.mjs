// Completions for the tags, in the formats that editors read.
import { keywordsOf } from './manifest.mjs';

const markdown = (value) => ({ kind: 'markdown', value });

/** For VS Code's `html.customData` setting. */
export function htmlCustomData(elements) {
  const tags = elements.map(({ tagName, description, attributes }) => ({
    name: tagName,
    description: markdown(description),
    attributes: attributes.map((attribute) => ({
      name: attribute.name,
      description: markdown(attribute.description),
      // "v" is the editor's name for an attribute that takes no value.
      ...(attribute.type.text === 'boolean'
        ? { valueSet: 'v' }
        : { values: keywordsOf(attribute).map((name) => ({ name })) }),
    })),
  }));
  return { version: 1.1, tags };
}

/** JetBrains editors find this through package.json. */
export function webTypes(elements, { name, version }) {
  const named = (items = []) => items.map(({ name, description }) => ({ name, description }));
  const described = elements.map(({ tagName, description, attributes, events, slots }) => ({
    name: tagName,
    description,
    attributes: attributes.map(({ name, description, type, default: initial }) => ({
      name,
      description,
      value: { type: type.text, default: initial },
    })),
    slots: named(slots),
    js: { events: named(events) },
  }));
  return {
    name,
    version,
    'description-markup': 'markdown',
    contributions: { html: { elements: described } },
  };
}
