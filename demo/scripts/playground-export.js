// What can be taken away from the playground: the embed code and a poster.
import { $, create } from './dom.js';

const EMBED_HEAD = `<script type="module" src="dist/taos.js"></script>
<style>
  taos-model { width: 100%; height: 480px; }
</style>
`;

/** Runs `work` on a click, and reports how it ended. */
function connect(button, work) {
  button.addEventListener('click', async () => {
    $('#status').textContent = 'Working…';
    $('#status').textContent = await work().catch((error) => error.message);
  });
}

export function connectExports(viewer, editor) {
  connect($('#copy'), async () => {
    await navigator.clipboard.writeText(EMBED_HEAD + editor.value);
    return 'Copied. Put dist/ and your model beside the page.';
  });

  let posterUrl;
  connect($('#poster'), async () => {
    const blob = await viewer.toBlob({ mimeType: 'image/webp', qualityArgument: 0.9 });
    // A browser that cannot write WebP gives a PNG.
    const name = `poster.${blob.type.split('/')[1]}`;
    if (posterUrl) URL.revokeObjectURL(posterUrl);
    posterUrl = URL.createObjectURL(blob);
    create('a', { href: posterUrl, download: name }).click();
    return `Saved. Add poster="${name}" to use it.`;
  });
}
