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

/** The window that shows an element. After a move to a frame, that is not the script's own. */
export function windowOf(element: Element): typeof window {
  return element.ownerDocument.defaultView ?? window;
}

const stylesByHost = new WeakMap<HTMLElement, CSSResult[]>();
const sheetsByDocument = new WeakMap<Document, Map<CSSResult, CSSStyleSheet>>();

/** Gives the host's shadow root more styles. */
export function addStyles(host: HTMLElement, styles: CSSResult): void {
  // Safari adopts no sheets before 16.4.
  if (!('adoptedStyleSheets' in ShadowRoot.prototype)) {
    return host.shadowRoot!.append(create('style', {}, styles.cssText));
  }
  stylesByHost.set(host, [...(stylesByHost.get(host) ?? []), styles]);
  adoptStyles(host);
}

/** A sheet serves only the document that made it, so call this again in each new document. */
export function adoptStyles(host: HTMLElement): void {
  const { ownerDocument } = host;
  const view = ownerDocument.defaultView;
  if (!view || !stylesByHost.has(host)) return;
  /* eslint-disable baseline-js/use-baseline -- addStyles has asked for them */
  const sheets = sheetsByDocument.get(ownerDocument) ?? new Map<CSSResult, CSSStyleSheet>();
  sheetsByDocument.set(ownerDocument, sheets);
  const own = stylesByHost.get(host)!.map((styles) => {
    if (!sheets.has(styles)) {
      sheets.set(styles, new view.CSSStyleSheet()).get(styles)!.replaceSync(styles.cssText);
    }
    return sheets.get(styles)!;
  });
  const root = host.shadowRoot!;
  root.adoptedStyleSheets = [...new Set([...root.adoptedStyleSheets, ...own])];
  /* eslint-enable baseline-js/use-baseline */
}

export function hasFocus(host: HTMLElement): boolean {
  return host.contains((host.getRootNode() as Document | ShadowRoot).activeElement);
}

let reducedMotion: MediaQueryList | undefined;

export function reducedMotionQuery(): MediaQueryList {
  return (reducedMotion ??= matchMedia('(prefers-reduced-motion: reduce)'));
}
