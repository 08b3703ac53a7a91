import type { CSSResult } from '@lit/reactive-element';

/** Builds without markup, so that it needs no Trusted Types policy. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  element.append(...children);
  return element;
}

/** A box that covers the picture and holds the slot `name`, with its default content. */
export function slotLayer(name: string, ...content: Node[]): HTMLDivElement {
  return create('div', { class: `layer ${name}` }, create('slot', { name }, ...content));
}

/** Gives the host's shadow root the styles of a part that was loaded on demand. */
export function addStyles(host: HTMLElement, styles: CSSResult): void {
  const root = host.shadowRoot!;
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, styles.styleSheet!];
}

export function hasFocus(host: HTMLElement): boolean {
  return host.contains((host.getRootNode() as Document | ShadowRoot).activeElement);
}

let reducedMotion: MediaQueryList | undefined;

export function reducedMotionQuery(): MediaQueryList {
  return (reducedMotion ??= matchMedia('(prefers-reduced-motion: reduce)'));
}
