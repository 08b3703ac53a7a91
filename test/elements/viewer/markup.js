import { expect } from 'chai';
import { blocks } from './fixtures.js';
import { CUBE, rejection, settled, urlOf, viewer } from './helpers.js';

const TEXTS = ['A </script><b>cube</b>', 'A <!--<script> cube', '"></style><b>cube'];

const tagsIn = (root) => [...root.querySelectorAll('*')].map(({ localName }) => localName);

export function describeMarkup() {
  it('survives being serialised and parsed, whatever its texts hold', async () => {
    const element = await settled(`src="${CUBE}" generate-schema camera-controls`);
    for (const text of TEXTS) {
      Object.assign(element, { alt: text, iosSrc: text, poster: `data:,${text}` });
      await element.whenSettled();
      const script = document.head.querySelector('[type="application/ld+json"]');
      const html = script.outerHTML + element.outerHTML + element.shadowRoot.innerHTML;
      const page = new DOMParser().parseFromString(html, 'text/html');
      expect(tagsIn(page.head)).to.eql(['script']);
      expect(tagsIn(page.body)).to.eql(['taos-model', ...tagsIn(element.shadowRoot)]);
      expect(JSON.parse(page.head.firstChild.text).name).to.equal(text);
    }
  });

  it("shows a file's words in its error as text", async () => {
    const element = viewer(`src="${urlOf(blocks([{}], { extensionsRequired: [TEXTS[0]] }))}"`);
    await rejection(element.whenSettled());
    const message = element.shadowRoot.querySelector('[part=message]');
    expect(message.textContent).to.contain(TEXTS[0]);
    expect(tagsIn(message)).to.eql([]);
  });
}
