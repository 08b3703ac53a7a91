import { spawnSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { detectBrowserPlatform, install, resolveBuildId } from '@puppeteer/browsers';
import { DOWNLOADED_CHROME_NOTE, findChrome } from './browser.mjs';

function installFromDebian() {
  const script =
    'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core';
  const command = [...(process.getuid?.() === 0 ? [] : ['sudo', '-n']), 'sh', '-c', script];
  spawnSync(command[0], command.slice(1), { stdio: 'inherit' });
}

async function downloadChromeForTesting() {
  const buildId = await resolveBuildId('chrome', detectBrowserPlatform(), 'stable');
  const cacheDir = dirname(DOWNLOADED_CHROME_NOTE);
  const { executablePath } = await install({ browser: 'chrome', buildId, cacheDir });
  await writeFile(DOWNLOADED_CHROME_NOTE, executablePath);
}

/** Finds a Chrome, or installs one: Debian's where that is possible, else Chrome for Testing. */
export async function ensureChrome() {
  if (findChrome()) return;
  console.log('No Chrome was found, so one is being installed. Set CHROME_PATH to use your own.');
  if (process.platform === 'linux') installFromDebian();
  if (!findChrome()) await downloadChromeForTesting();
}
