import { css, html, type TemplateResult } from 'lit';
import { messageOf } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import { addStyles, create, slotLayer, windowOf } from './dom.js';
import type { EventDetails } from './events.js';
import { icon, ICON_STYLES } from './icon.js';
import type { Changed } from './update-order.js';
import type { ViewerStage } from './viewer-stage.js';
import type { Viewer } from './viewer.js';
import type { Session } from './webxr/session.js';

type Mode = 'webxr' | 'scene-viewer' | 'quick-look';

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
/** Whether the device or the visitor has said no to a session. */
let webXrRefused = false;
/** A page has one session at a time. */
let webXrBusy = false;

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

/** Shows a button where the device has AR, and starts a WebXR session or the system's own viewer. */
export class AugmentedReality {
  readonly #viewer: Viewer;
  readonly #stage: ViewerStage;
  /** Quick Look wants a link that holds an image. It is pointed and clicked in one go. */
  readonly #link = create('a', { hidden: '' }, create('img', { alt: '' }));
  /** The browser's answer, or the wait for it. Undefined until it is asked. */
  #hasWebXr?: boolean | Promise<void>;
  #session?: Session;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    const stage = (this.#stage = viewer.stage);
    addStyles(stage.host, STYLES);
    addStyles(stage.host, ICON_STYLES);
    this.#link.addEventListener('click', (event) => event.stopPropagation());
    this.#link.addEventListener('message', (event) => {
      const tapped = (event as MessageEvent).data === '_apple_ar_quicklook_button_tapped';
      if (tapped) stage.emit('quick-look-button-tapped');
    });
    stage.host.setAttribute('ar-status', 'not-presenting');
    this.#askForWebXr();
  }

  get mode(): Mode | undefined {
    return this.#modes()[0];
  }

  update(changed: Changed): void {
    if (changed('ar', 'arModes')) this.#askForWebXr();
  }

  render(): TemplateResult {
    const label = this.#stage.values.a11y['ar-button'] ?? 'View in your space';
    const button = html`<button part="default-ar-button" aria-label=${label}>
      ${icon(CUBE)}
    </button>`;
    const exit = this.#session?.render() ?? slotLayer('exit-webxr-ar-button', '', true);
    const layer = slotLayer('ar-button', button, !this.mode);
    return html`<div class="layer" @click=${this.#clicked}>${layer}</div>
      ${this.#link}${exit}`;
  }

  readonly #clicked = (event: Event): void => {
    event.preventDefault();
    void this.activate();
  };

  /** The modes that the page allows, in its order. `ios-src` alone allows Quick Look, last. */
  get #allowed(): Mode[] {
    const { ar, arModes } = this.#stage.values;
    const listed = arModes.toLowerCase().match(/webxr|scene-viewer|quick-look/g) ?? [];
    return ar ? ([...new Set([...listed, 'quick-look'])] as Mode[]) : [];
  }

  /** Those of them that this device has, for this model. */
  #modes(): Mode[] {
    return this.#allowed.filter((mode) => {
      if (mode === 'webxr') return this.#hasWebXr === true && !webXrRefused;
      if (mode === 'quick-look') return this.#quickLookUrl() && hasQuickLook();
      // Scene Viewer is another app, so it cannot read a blob or a data URL.
      return /^https?:/.test(absolute(this.#stage.values.src)?.protocol ?? '') && hasSceneViewer();
    });
  }

  get #xr(): XRSystem | undefined {
    return windowOf(this.#stage.host).navigator.xr;
  }

  #askForWebXr(): void {
    if (this.#hasWebXr !== undefined || !this.#allowed.includes('webxr') || !this.#xr) return;
    const answer = (supported: boolean): void => {
      this.#hasWebXr = supported;
      this.#stage.host.requestUpdate();
    };
    // It rejects in a frame that lacks the `xr-spatial-tracking` permission.
    this.#hasWebXr = this.#xr.isSessionSupported('immersive-ar').then(answer, () => answer(false));
    this.#stage.track(this.#hasWebXr);
  }

  /** Resolves once a session has started or failed, or a viewer was asked to open. */
  async activate(): Promise<void> {
    // Nothing else is awaited before a mode is tried, as each needs the user's activation.
    if (typeof this.#hasWebXr === 'object') await this.#hasWebXr;
    if (webXrBusy) return;
    const [mode, next] = this.#modes();
    if (!mode) return this.#warn('the device has no viewer that can open this model.');
    if (mode !== 'webxr') return this.#open(mode);
    try {
      await this.#startSession();
    } catch (error) {
      webXrRefused ||= (error as Error).name === 'NotSupportedError';
      this.#stage.host.requestUpdate();
      if (!this.#stage.host.isConnected) return;
      this.#warn(`WebXR failed: ${messageOf(error)}`);
      if (next) this.#open(next);
      else this.#report('failed');
    }
  }

  /** Asks for the session first, and fetches the code that runs it only once that is granted. */
  async #startSession(): Promise<void> {
    const { tree, values, host } = this.#stage;
    const optionalFeatures = ['hit-test', 'dom-overlay'];
    if (values.xrEnvironment) optionalFeatures.push('light-estimation');
    const ended = (): void => {
      webXrBusy = false;
      this.#session = undefined;
      host.requestUpdate();
    };
    let granted: XRSession | undefined;
    webXrBusy = true;
    try {
      const domOverlay = { root: tree.container };
      granted = await this.#xr!.requestSession('immersive-ar', { optionalFeatures, domOverlay });
      const stopper = new AbortController();
      granted.addEventListener('end', () => stopper.abort());
      const { Session } = await lazy(() => import('./webxr/session.js'));
      this.#session = new Session(this.#viewer, granted, stopper.signal, this.#report);
      await this.#session.start(ended);
    } catch (error) {
      await granted?.end().catch(() => {});
      ended();
      throw error;
    }
  }

  #open(mode: Mode): void {
    const quickLook = mode === 'quick-look';
    this.#link.rel = quickLook ? 'ar' : '';
    this.#link.href = quickLook ? this.#quickLookUrl()! : this.#intent();
    if (!quickLook) addEventListener('hashchange', this.#returned, { once: true });
    this.#link.click();
  }

  #warn(reason: string): void {
    const message = `<taos-model> cannot start AR: ${reason}`;
    this.#stage.warn({ code: 'ar-unavailable', message });
  }

  readonly #report = (status: EventDetails['ar-status']['status']): void => {
    this.#stage.host.setAttribute('ar-status', status);
    this.#stage.emit('ar-status', { status });
  };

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
    this.#stage.host.requestUpdate();
    this.#report('failed');
  };
}
