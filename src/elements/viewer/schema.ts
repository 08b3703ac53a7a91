import type { ReactiveController } from 'lit';
import { ownPolicy } from '../../base/trusted-types.js';
import { create } from './dom.js';
import type { Changed } from './update-order.js';
import type { ViewerStage } from './viewer-stage.js';
import type { Viewer } from './viewer.js';

const MEDIA_TYPES: Record<string, string> = {
  gltf: 'model/gltf+json',
  obj: 'model/obj',
  stl: 'model/stl',
  usdz: 'model/vnd.usdz+zip',
};

function mediaObject(url: string, usualType: string): object {
  const extension = /\.(\w+)(?:[?#]|$)/.exec(url)?.[1].toLowerCase() ?? '';
  const encodingFormat = MEDIA_TYPES[extension] ?? usualType;
  return { '@type': 'MediaObject', contentUrl: url, encodingFormat };
}

/** Describes the model to search engines as a schema.org 3DModel. */
export class Schema implements ReactiveController {
  readonly #stage: ViewerStage;
  readonly #script = create('script', { type: 'application/ld+json' });

  constructor({ stage }: Viewer) {
    this.#stage = stage;
    stage.host.addController(this);
  }

  update(changed: Changed): void {
    if (changed('generateSchema', 'src', 'alt', 'poster', 'iosSrc')) this.#write();
  }

  hostConnected(): void {
    this.#write();
  }

  hostDisconnected(): void {
    this.#script.remove();
  }

  #write(): void {
    const { host, values } = this.#stage;
    const { generateSchema, src, iosSrc, alt, poster } = values;
    this.#script.remove();
    if (!generateSchema || !src || !host.isConnected) return;
    const encoding = [mediaObject(src, 'model/gltf-binary')];
    if (iosSrc) encoding.push(mediaObject(iosSrc, MEDIA_TYPES.usdz));
    const description = {
      '@context': 'http://schema.org/',
      '@type': '3DModel',
      image: poster || undefined,
      name: alt ?? undefined,
      encoding,
    };
    // A script's text is serialised as it is, so `</script>` or `<!--` in it would be read as markup.
    const json = JSON.stringify(description).replaceAll('<', '\\u003c');
    this.#script.text = ownPolicy()?.createScript(json) ?? json;
    host.ownerDocument.head?.append(this.#script);
  }
}
