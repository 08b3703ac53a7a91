import { join } from 'node:path';
import { launchChrome } from '../browser.mjs';
import { TEST_DATA } from '../paths.mjs';
import { startServer } from '../static-server.mjs';
import { describeAdapter, expectBackend, openWatchedPage } from '../watched-page.mjs';

function attributesOf(scenario, quality) {
  const [azimuth, polar, radius] = scenario.orbit;
  const orbit = `${azimuth}deg ${polar}deg ${radius}m`;
  const environment = `/corpus/${scenario.environment}`;
  return {
    quality,
    'tone-mapping': 'aces',
    'environment-image': environment,
    ...(scenario.skybox && { 'skybox-image': environment }),
    'camera-target': scenario.target.map((value) => `${value}m`).join(' '),
    'min-camera-orbit': orbit,
    'max-camera-orbit': orbit,
    'camera-orbit': orbit,
    'min-field-of-view': `${scenario.fov}deg`,
    'max-field-of-view': `${scenario.fov}deg`,
    'field-of-view': `${scenario.fov}deg`,
    src: `/corpus/${scenario.model}`,
  };
}

/** Runs in the page. */
async function draw(attributes, width, height) {
  const previous = document.querySelector('taos-model');
  const element = document.createElement('taos-model');
  element.style.cssText = `position: absolute; inset: 0; width: ${width}px; height: ${height}px`;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  const warnings = [];
  element.addEventListener('warning', ({ detail }) => warnings.push(detail.message));
  document.body.append(element);
  try {
    await element.whenSettled();
    return { url: await element.toDataURL('image/png'), fov: element.getFieldOfView(), warnings };
  } finally {
    // Only now, so that an environment which both use is not filtered twice.
    previous?.remove();
  }
}

/** One page that draws one scenario after another. */
export async function openStudio(dist, backend) {
  const server = await startServer({
    folders: {
      '/dist/': dist,
      '/corpus/': join(TEST_DATA, 'corpus'),
    },
    routes: { '/': `<!doctype html><script type="module" src="/dist/taos.js"></script>` },
  });
  const browser = await launchChrome();
  const page = await openWatchedPage(browser, { backend, width: 1280, height: 900 });
  await page.goto(server.origin);
  const close = () => Promise.all([browser.close(), server.close()]);
  if (!(await page.evaluate(() => !!customElements.get('taos-model')))) {
    await close();
    throw new Error(`${dist}/taos.js did not define <taos-model>. ${page.problems.join(' ')}`);
  }

  return {
    adapter: await describeAdapter(page),
    close,
    /** Resolves to `{ png, warnings, problems }`; `png` is missing if nothing could be drawn. */
    async render(scenario, { quality, scale }) {
      const size = [scenario.width, scenario.height].map((side) => Math.round(side * scale));
      try {
        const { url, fov, warnings } = await page.evaluate(
          draw,
          attributesOf(scenario, quality),
          ...size,
        );
        await expectBackend(page, backend);
        if (Math.abs(fov - scenario.fov) > 0.01) warnings.push(`The field of view became ${fov}°.`);
        return {
          png: Buffer.from(url.split(',')[1], 'base64'),
          warnings,
          problems: page.problems.splice(0),
        };
      } catch (error) {
        return { warnings: [], problems: [error.message, ...page.problems.splice(0)] };
      }
    },
  };
}
