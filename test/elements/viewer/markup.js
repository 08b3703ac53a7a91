import { expect } from 'chai';
import { blocks } from './fixtures.js';
import { CUBE, frames, rejection, settled, until, urlOf, viewer } from './helpers.js';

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

  it('has shown the fallback by the time of the error event, so that it can take the focus', async () => {
    const element = viewer(
      `src="${urlOf(blocks([{}], { extensionsRequired: ['X'] }))}"`,
      '<button slot="fallback"></button>',
    );
    element.addEventListener('error', () => element.firstChild.focus());
    await rejection(element.whenSettled());
    expect(document.activeElement === element.firstChild).to.equal(true);
  });

  it('applies an attribute that a listener sets in the middle of an update', async () => {
    const element = await settled(`src="${urlOf(blocks([{}], { rich: true }))}"`);
    element.addEventListener('variant-applied', () => (element.alt = 'Blue cube'));
    element.addEventListener('variant-applied', () => (element.scale = '2'));
    element.variantName = 'Blue';
    await element.updateComplete;
    expect(element.shadowRoot.querySelector('[part=view]').ariaLabel).to.equal('Blue cube');
    expect(element.getDimensions().x).to.equal(2);
  });

  it('renders nothing again in the frames of a steady rotation', async () => {
    const element = await settled(
      `src="${CUBE}" camera-controls auto-rotate auto-rotate-delay="0"`,
    );
    await frames(5);
    let renders = 0;
    element.addController({ hostUpdated: () => renders++ });
    const { framesDrawn } = element.stats;
    await until(() => element.stats.framesDrawn > framesDrawn + 10);
    expect(renders).to.equal(0);
  });

  it("shows a file's words in its error as text", async () => {
    const element = viewer(`src="${urlOf(blocks([{}], { extensionsRequired: [TEXTS[0]] }))}"`);
    await rejection(element.whenSettled());
    const message = element.shadowRoot.querySelector('[part=message]');
    expect(message.textContent).to.contain(TEXTS[0]);
    expect(tagsIn(message)).to.eql([]);
  });
}
