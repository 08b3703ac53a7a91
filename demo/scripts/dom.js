export const $ = (selector) => document.querySelector(selector);

/** `true` gives an attribute with no value; `false`, `null` and `undefined` take it away. */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    const text = value === true ? '' : String(value);
    if (value === false || value == null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== text) element.setAttribute(name, text);
  }
  return element;
}

export function create(tag, attributes = {}, ...children) {
  const element = setAttributes(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/** A radio button that looks like a button. */
export function chip(name, value, checked, ...label) {
  const input = create('input', { type: 'radio', name, value, checked });
  return create('label', { class: 'chip' }, input, ...label);
}
