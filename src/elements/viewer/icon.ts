import { css, html, type TemplateResult } from 'lit';

export const ICON_STYLES = css`
  svg {
    display: block;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
`;

/** A line drawing on a grid of 24 by 24, in the colour of the text. It needs `ICON_STYLES`. */
export function icon(outline: string): TemplateResult {
  return html`<svg viewBox="0 0 24 24" aria-hidden="true"><path d=${outline} /></svg>`;
}
