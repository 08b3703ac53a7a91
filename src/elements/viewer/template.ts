import { html, nothing, type TemplateResult } from 'lit';
import { isBrowserFault } from '../../base/errors.js';
import { slotLayer } from './dom.js';
import type { Viewer } from './viewer.js';

function labelOf({ stage }: Viewer, interactive: boolean): string {
  const { alt, a11y } = stage.values;
  const name = alt || '3D model';
  const advice = a11y['interaction-prompt'] ?? 'Drag it, or use the arrow keys, to look around.';
  return interactive ? `${name.replace(/\.$/, '')}. ${advice}` : name;
}

/** `loading` comes before `src`, which starts the download. */
function posterImage({ stage, poster }: Viewer): TemplateResult {
  return html`<img
    part="default-poster"
    alt=""
    ?hidden=${!stage.values.poster}
    loading=${poster.imageLoading}
    src=${poster.imageUrl || nothing}
    @error=${poster.onImageError}
  />`;
}

/** Where the browser cannot draw, a visitor gets what a missing image gives, and no reason. */
function errorMessage({ stage: { error, values }, poster }: Viewer): TemplateResult {
  if (error && isBrowserFault(error)) {
    const alt = poster.exists ? '' : values.alt;
    // The view has the same text as its label.
    return html`<div class="alt" aria-hidden="true" part="message" ?hidden=${!alt}>${alt}</div>`;
  }
  const text = error ? `${values.alt ?? ''}\n${error.message}`.trim() : '';
  return html`<div class="message" role="alert" part="message" .textContent=${text}></div>`;
}

/** It does not fade, so that a settled element shows nothing but its picture. */
function progressBar({ progress: { total } }: Viewer): TemplateResult {
  return html`<div
    class="bar"
    part="default-progress-bar"
    ?hidden=${total === 1}
    .style=${`transform: scaleX(${total})`}
  ></div>`;
}

/**
 * The shadow tree, from the back to the front. The AR button lies over the fallback, as AR needs no
 * backend. Styles are bound as properties, since a strict `style-src` refuses the attribute.
 */
export function template(viewer: Viewer): TemplateResult {
  const { values, error, uncovered, tree, measured, width, height } = viewer.stage;
  const { controls, ar } = viewer.features.running;
  const interactive = values.cameraControls && !error;
  // A percentage would not do where the host's height comes from `min-height` or the like.
  const size = measured ? `width: ${width}px; height: ${height}px` : '';
  return html`<div
    class="container"
    ?data-uncovered=${uncovered && !error}
    .style=${size}
    @slotchange=${viewer.poster.onSlotChange}
  >
    <div
      class="layer view"
      role="img"
      part="view"
      aria-label=${labelOf(viewer, interactive)}
      tabindex=${interactive || values.measure ? 0 : nothing}
    >
      ${tree.canvas}
    </div>
    ${slotLayer('poster', posterImage(viewer))} ${controls?.render()}
    <div class="layer hotspots"></div>
    ${slotLayer('fallback', errorMessage(viewer), !error)} ${ar?.render()}
    <div class="layer"><slot></slot></div>
    ${slotLayer('progress-bar', progressBar(viewer))}
  </div>`;
}
