import { css, html, type TemplateResult } from 'lit';
import { messageOf } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import { absolute } from './absolute-url.js';
import { addStyles, create, slotLayer, windowOf } from './dom.js';
import type { EventDetails } from './events.js';
import { icon, ICON_STYLES } from './icon.js';
import { sceneViewerFile } from './scene-viewer-file.js';
import type { Changed } from './update-order.js';
import type { ViewerStage } from './viewer-stage.js';
import type { Viewer } from './viewer.js';
import type { Session } from './webxr/session.js';

type Mode = 'webxr' | 'scene-viewer' | 'quick-look';

/** Where Android comes back to when it has no Scene Viewer. */
const FAILURE_HASH = '#taos-model-no-ar';
/** How long Quick Look has to read a USDZ that was written for it. */
const USDZ_MILLISECONDS = 60_000;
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
  .ar-button [aria-busy='true'] {
    opacity: 0.5;
    cursor: progress;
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

/** Shows a button where the device has AR, and starts a WebXR session or the system's own viewer. */
export class AugmentedReality {
  readonly #viewer: Viewer;
  readonly #stage: ViewerStage;
  /** Quick Look wants a link that holds an image. It is pointed and clicked in one go. */
  readonly #link = create('a', { hidden: '' }, create('img', { alt: '' }));
  /** The browser's answer, or the wait for it. Undefined until it is asked. */
  #hasWebXr?: boolean | Promise<void>;
  #session?: Session;
  /** The mode that the button was last rendered for. */
  #offered?: Mode;
  #writingUsdz = false;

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
    // Whether a viewer can open the model is known only once that has loaded or failed.
    stage.on('state', () => this.mode !== this.#offered && stage.host.requestUpdate());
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
    const button = html`<button
      part="default-ar-button"
      aria-label=${label}
      aria-busy=${this.#writingUsdz}
    >
      ${icon(CUBE)}
    </button>`;
    const exit = this.#session?.render() ?? slotLayer('exit-webxr-ar-button', '', true);
    this.#offered = this.mode;
    const layer = slotLayer('ar-button', button, !this.#offered);
    return html`<div class="layer" @click=${this.#clicked}>${layer}</div>
      ${this.#link}${exit}`;
  }

  readonly #clicked = (event: Event): void => {
    event.preventDefault();
    void this.activate();
  };

  /** The modes that the page allows, in its order. `ios-src` alone allows Quick Look, last. */
  get #allowed(): Mode[] {
    const { ar, arModes, iosSrc } = this.#stage.values;
    const listed = arModes.toLowerCase().match(/webxr|scene-viewer|quick-look/g) ?? [];
    return ar ? ([...new Set(iosSrc ? [...listed, 'quick-look'] : listed)] as Mode[]) : [];
  }

  /** Those of them that this device has, for this model. */
  #modes(): Mode[] {
    return this.#allowed.filter((mode) => {
      if (mode === 'webxr') return this.#hasWebXr === true && !webXrRefused;
      if (mode === 'scene-viewer') return hasSceneViewer() && sceneViewerFile(this.#stage);
      return hasQuickLook() && (this.#stage.values.iosSrc ? this.#iosSrc() : this.#hasContent());
    });
  }

  /** Whether there is something to write a USDZ of, or will be once it has loaded. */
  #hasContent(): boolean {
    const { values, model, host, error } = this.#stage;
    return !error && !!(values.src || model || host.querySelector('taos-primitive, taos-asset'));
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
      if (next) await this.#open(next);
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

  async #open(mode: Mode): Promise<void> {
    if (mode === 'scene-viewer') {
      addEventListener('hashchange', this.#returned, { once: true });
      this.#follow(this.#intent());
    } else if (this.#stage.values.iosSrc) this.#openQuickLook(this.#iosSrc()!);
    else await this.#openOwnUsdz();
  }

  async #openOwnUsdz(): Promise<void> {
    const stage = this.#stage;
    if (this.#writingUsdz) return;
    this.#writingUsdz = true;
    stage.host.requestUpdate();
    try {
      const file = await (await lazy(() => import('./export.js'))).prepareUsdz(stage);
      setTimeout(() => URL.revokeObjectURL(file), USDZ_MILLISECONDS);
      // The hash of `src` may carry Quick Look's options, such as a banner.
      this.#openQuickLook(new URL(file + (absolute(stage.values.src)?.hash ?? '')), 'model.usdz');
    } catch (error) {
      if (!stage.host.isConnected) return;
      this.#warn(`no USDZ could be written: ${messageOf(error)}`);
      this.#report('failed');
    } finally {
      this.#writingUsdz = false;
      stage.host.requestUpdate();
    }
  }

  /** A blob needs a file's `name`, by which Quick Look knows its format. */
  #openQuickLook(url: URL, name?: string): void {
    if (this.#stage.values.arScale === 'fixed') {
      url.hash += `${url.hash ? '&' : ''}allowsContentScaling=0`;
    }
    this.#follow(url.href, 'ar', name);
  }

  #follow(href: string, rel = '', download?: string): void {
    const link = Object.assign(this.#link, { href, rel });
    if (download) link.download = download;
    else link.removeAttribute('download');
    link.click();
  }

  #warn(reason: string): void {
    const message = `<taos-model> cannot start AR: ${reason}`;
    this.#stage.warn({ code: 'ar-unavailable', message });
  }

  readonly #report = (status: EventDetails['ar-status']['status']): void => {
    this.#stage.host.setAttribute('ar-status', status);
    this.#stage.emit('ar-status', { status });
  };

  #iosSrc(): URL | undefined {
    const url = absolute(this.#stage.values.iosSrc);
    // The link is followed, so it must not be able to run a script.
    return url && /^(https?|blob|data):/.test(url.protocol) ? url : undefined;
  }

  #intent(): string {
    const { arScale, arPlacement } = this.#stage.values;
    const file = sceneViewerFile(this.#stage)!;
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
