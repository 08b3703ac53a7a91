import { css, html, type TemplateResult } from 'lit';
import { addStyles, create, slotLayer } from './dom.js';
import { icon, ICON_STYLES } from './icon.js';
import type { Changed } from './update-order.js';
import type { ViewerStage } from './viewer-stage.js';
import type { Viewer } from './viewer.js';

type Mode = 'scene-viewer' | 'quick-look';

/** Where Android comes back to when it has no Scene Viewer. */
const FAILURE_HASH = '#taos-model-no-ar';
const CUBE = 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9';

const STYLES = css`
  .ar-button {
    display: var(--ar-button-display, block);
  }
  .ar-button button {
    position: absolute;
    right: 16px;
    bottom: 16px;
    width: 40px;
    height: 40px;
    padding: 8px;
    border: 0;
    border-radius: 50%;
    color: #222;
    background: #fff;
    box-shadow: 0 0 4px #0004;
    cursor: pointer;
    transform: scale(var(--ar-button-scale, 1));
    transform-origin: bottom right;
  }
`;

let sceneViewerMissing = false;

function hasSceneViewer(): boolean {
  const { userAgent } = navigator;
  return !sceneViewerMissing && /android/i.test(userAgent) && !/firefox|oculus/i.test(userAgent);
}

function hasQuickLook(): boolean {
  const { userAgent, platform, maxTouchPoints } = navigator;
  // An iPad calls itself a Mac, but no Mac has a touch screen.
  const ios = /iPad|iPhone|iPod/.test(userAgent) || (platform === 'MacIntel' && maxTouchPoints > 1);
  if (!ios || /GSA\//.test(userAgent)) return false;
  // These browsers open Quick Look, though they do not say so.
  return /(CriOS|EdgiOS|FxiOS|DuckDuckGo)\//.test(userAgent) || create('a').relList.supports('ar');
}

function absolute(url: string | null): URL | undefined {
  try {
    return url ? new URL(url, document.baseURI) : undefined;
  } catch {
    return undefined;
  }
}

/** Hands the model over to the system's own AR viewer, and shows a button where there is one. */
export class AugmentedReality {
  mode?: Mode;

  readonly #stage: ViewerStage;
  /** Quick Look wants a link that holds an image. It is pointed and clicked in one go. */
  readonly #link = create('a', { hidden: '' }, create('img', { alt: '' }));

  constructor({ stage }: Viewer) {
    this.#stage = stage;
    addStyles(stage.host, STYLES);
    addStyles(stage.host, ICON_STYLES);
    this.#link.addEventListener('click', (event) => event.stopPropagation());
    this.#link.addEventListener('message', (event) => {
      const tapped = (event as MessageEvent).data === '_apple_ar_quicklook_button_tapped';
      if (tapped) stage.emit('quick-look-button-tapped');
    });
    this.#chooseMode();
  }

  update(changed: Changed): void {
    if (changed('ar', 'arModes', 'src', 'iosSrc')) this.#chooseMode();
  }

  render(): TemplateResult {
    const label = this.#stage.values.a11y['ar-button'] ?? 'View in your space';
    const button = html`<button part="default-ar-button" aria-label=${label}>
      ${icon(CUBE)}
    </button>`;
    const layer = slotLayer('ar-button', button, !this.mode);
    return html`<div class="layer" @click=${this.#clicked}>${layer}</div>
      ${this.#link}`;
  }

  readonly #clicked = (event: Event): void => {
    event.preventDefault();
    this.activate();
  };

  #chooseMode(): void {
    const { ar, arModes, src } = this.#stage.values;
    // Scene Viewer is another app, so it cannot read a blob or a data URL.
    const shareable = /^https?:/.test(absolute(src)?.protocol ?? '');
    if (!ar) this.mode = undefined;
    else if (shareable && /scene-viewer/i.test(arModes) && hasSceneViewer()) {
      this.mode = 'scene-viewer';
    } else this.mode = this.#quickLookUrl() && hasQuickLook() ? 'quick-look' : undefined;
    this.#stage.host.requestUpdate();
  }

  activate(): void {
    if (!this.mode) {
      const message =
        '<taos-model> cannot start AR: the device has no viewer that can open this model.';
      return this.#stage.warn({ code: 'ar-unavailable', message });
    }
    const quickLook = this.mode === 'quick-look';
    this.#link.rel = quickLook ? 'ar' : '';
    this.#link.href = quickLook ? this.#quickLookUrl()! : this.#intent();
    if (!quickLook) addEventListener('hashchange', this.#returned, { once: true });
    this.#link.click();
  }

  #quickLookUrl(): string | undefined {
    const { iosSrc, arScale } = this.#stage.values;
    const url = absolute(iosSrc);
    // The link is followed, so it must not be able to run a script.
    if (!url || !/^(https?|blob|data):/.test(url.protocol)) return undefined;
    if (arScale === 'fixed') {
      url.hash += `${url.hash ? '&' : ''}allowsContentScaling=0`;
    }
    return url.href;
  }

  #intent(): string {
    const { src, arScale, arPlacement } = this.#stage.values;
    const file = absolute(src)!;
    file.hash = '';
    // The model's own query may carry Scene Viewer's options, such as a title.
    const query = new URLSearchParams(file.search);
    query.set('mode', 'ar_preferred');
    if (!query.has('disable_occlusion')) query.set('disable_occlusion', 'true');
    if (arScale === 'fixed') query.set('resizable', 'false');
    if (arPlacement === 'wall') query.set('enable_vertical_placement', 'true');
    for (const name of ['sound', 'link']) {
      const url = absolute(query.get(name));
      if (url) query.set(name, url.href);
    }
    query.set('file', file.href);
    const extras = [
      'scheme=https',
      'package=com.google.android.googlequicksearchbox',
      'action=android.intent.action.VIEW',
      `S.browser_fallback_url=${encodeURIComponent(new URL(FAILURE_HASH, location.href).href)}`,
    ];
    return `intent://arvr.google.com/scene-viewer/1.2?${query}#Intent;${extras.join(';')};end;`;
  }

  readonly #returned = (): void => {
    if (location.hash !== FAILURE_HASH) return;
    sceneViewerMissing = true;
    history.back();
    this.#chooseMode();
    this.#stage.host.setAttribute('ar-status', 'failed');
    this.#stage.emit('ar-status', { status: 'failed' });
  };
}
