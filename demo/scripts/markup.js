/** Writes attributes as HTML does. Those whose value is `true` or empty stand alone. */
export function attributeList(attributes) {
  const escape = (value) => String(value).replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  return Object.entries(attributes)
    .filter(([, value]) => value !== false && value != null)
    .map(([name, value]) => (value === true || value === '' ? name : `${name}="${escape(value)}"`));
}

/** A start tag, with a line for each attribute if they do not fit in `width` characters. */
export function startTag(tag, attributes, { indent = '', width = 38 } = {}) {
  const list = attributeList(attributes);
  const short = `${indent}<${[tag, ...list].join(' ')}>`;
  if (short.length <= width) return short;
  return [`<${tag}`, ...list.map((each) => `  ${each}`), '>']
    .map((line) => indent + line)
    .join('\n');
}

export function attributesOf(element) {
  return Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value]));
}

/** The first `<taos-model>` in some HTML. It is inert: it loads and runs nothing. */
export function parseViewer(source) {
  return new DOMParser().parseFromString(source, 'text/html').querySelector('taos-model');
}

/** Changes attributes of the `<taos-model>` in some HTML, and leaves the rest as it was typed. */
export function withAttributes(source, changes) {
  const commentOrTag = /<!--[^]*?-->|<taos-model(?:"[^"]*"|'[^']*'|[^"'>])*>/gi;
  return source.replace(commentOrTag, (text) => {
    const viewer = parseViewer(text);
    return viewer ? startTag('taos-model', { ...attributesOf(viewer), ...changes }) : text;
  });
}
