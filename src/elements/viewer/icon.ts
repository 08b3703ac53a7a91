const SVG = 'http://www.w3.org/2000/svg';

/** A line drawing on a grid of 24 by 24, in the colour of the text. */
export function icon(outline: string): SVGSVGElement {
  const svg = document.createElementNS(SVG, 'svg');
  const path = document.createElementNS(SVG, 'path');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('aria-hidden', 'true');
  path.setAttribute('d', outline);
  Object.assign(svg.style, {
    display: 'block',
    fill: 'none',
    stroke: 'currentColor',
    strokeWidth: '1.5',
    strokeLinecap: 'round',
    strokeLinejoin: 'round',
  });
  svg.append(path);
  return svg;
}
