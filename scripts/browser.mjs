import { accessSync, constants, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Launcher } from 'chrome-launcher';
import puppeteer from 'puppeteer-core';
import { ROOT } from './paths.mjs';

const FIREFOX_PLACES = [
  '/Applications/Firefox.app/Contents/MacOS/firefox',
  'C:\\Program Files\\Mozilla Firefox\\firefox.exe',
];
/** Holds the path of the Chrome that `npm test` downloaded, if it had to. */
export const DOWNLOADED_CHROME_NOTE = join(ROOT, 'out/chrome/path.txt');

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function installedChrome() {
  try {
    return Launcher.getFirstInstallation();
  } catch {
    // On Linux it throws when there is none.
    return undefined;
  }
}

export function findChrome() {
  const downloaded = existsSync(DOWNLOADED_CHROME_NOTE)
    ? [readFileSync(DOWNLOADED_CHROME_NOTE, 'utf8')]
    : [];
  return process.env.CHROME_PATH || installedChrome() || downloaded.find(isExecutable);
}

export function findOnPath(name) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

export function findFirefox() {
  const onPath = findOnPath('firefox-esr') ?? findOnPath('firefox');
  return process.env.FIREFOX_PATH || onPath || FIREFOX_PLACES.find(isExecutable);
}

/** The software adapter, unless TAOS_GPU=hardware asks for a headless Vulkan GPU. */
export function chromeFlags(hardware = process.env.TAOS_GPU === 'hardware') {
  const adapter = hardware
    ? ['--enable-gpu', '--ignore-gpu-blocklist', '--use-angle=vulkan', '--disable-vulkan-surface']
    : [
        '--use-webgpu-adapter=swiftshader',
        '--use-vulkan=swiftshader',
        '--use-angle=swiftshader',
        '--enable-unsafe-swiftshader',
      ];
  return [
    '--enable-unsafe-webgpu',
    '--enable-features=Vulkan',
    ...adapter,
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-quic',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
}

const PATIENCE = { timeout: 180_000, protocolTimeout: 900_000 };

export function launchChrome({ hardware, args = [], ...options } = {}) {
  const executablePath = findChrome();
  if (!executablePath) throw new Error('No Chrome was found. Set CHROME_PATH, or run `npm test`.');
  return puppeteer.launch({
    executablePath,
    args: [...chromeFlags(hardware), ...args],
    ...PATIENCE,
    ...options,
  });
}

const WITH_WEBGPU = { 'dom.webgpu.enabled': true, 'gfx.webgpu.ignore-blocklist': true };

export function launchFirefox({ preferences = WITH_WEBGPU, ...options } = {}) {
  const executablePath = findFirefox();
  if (!executablePath) throw new Error('No Firefox was found. Set FIREFOX_PATH.');
  return puppeteer.launch({
    browser: 'firefox',
    executablePath,
    extraPrefsFirefox: preferences,
    ...PATIENCE,
    ...options,
  });
}
