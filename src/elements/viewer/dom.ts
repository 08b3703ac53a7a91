import { html, type CSSResult, type TemplateResult } from 'lit';

/** An element that is in no template. */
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
export function slotLayer(name: string, content: unknown, hidden = false): TemplateResult {
  // White space beside the slot would show on a page that sets `white-space: pre`.
  const slot = html`<slot name=${name}>${content}</slot>`;
  return html`<div class="layer ${name}" ?hidden=${hidden}>${slot}</div>`;
}

/** The window that shows an element. After a move to a frame, that is not the script's own. */
export function windowOf(element: Element): typeof window {
  return element.ownerDocument.defaultView ?? window;
}

const stylesByHost = new WeakMap<HTMLElement, CSSResult[]>();
const sheetsByDocument = new WeakMap<Document, Map<CSSResult, CSSStyleSheet>>();

/** Adds to the shadow root's styles. Lit's `static styles` would be lost in another document. */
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

/** How far the element's window is scrolled, from 0 to 1. */
export function scrollFractionOf(element: Element): number {
  const { document, innerHeight, scrollY } = windowOf(element);
  const range = document.documentElement.scrollHeight - innerHeight;
  return range > 0 ? scrollY / range : 0;
}

export function hasFocus(host: HTMLElement): boolean {
  return host.contains((host.getRootNode() as Document | ShadowRoot).activeElement);
}

let reducedMotion: MediaQueryList | undefined;

export function reducedMotionQuery(): MediaQueryList {
  return (reducedMotion ??= matchMedia('(prefers-reduced-motion: reduce)'));
}
