import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../paths.mjs';

/** The packages whose code ends up in dist/, beside the decoders that three ships. */
const BUNDLED_PACKAGES = [
  '@lit/reactive-element',
  'lit-element',
  'lit-html',
  'earcut',
  'fflate',
  'gl-matrix',
  'meshoptimizer',
  'three',
];

function noticeOfPackage(name) {
  const folder = join(ROOT, 'node_modules', name);
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return [name, readFileSync(join(folder, file), 'utf8')];
}

function occtNotice() {
  const folder = join(ROOT, 'node_modules/occt-import-js');
  const { version } = JSON.parse(readFileSync(join(folder, 'package.json')));
  return `STEP and IGES are read with occt-import-js ${version} by Viktor Kovacs, which contains Open CASCADE
Technology, copyright OPEN CASCADE SAS. Both are licensed under the LGPL 2.1, whose text is below.
Their source is at https://github.com/kovacsv/occt-import-js and https://git.dev.opencascade.org.

They are in assets/occt-import-js-*.wasm, which is unchanged, and assets/occt-import-js-*.js, its
loader, which was changed into a module that generates no code. No other file holds any of them, and
you may replace these two with a build of your own. The loader's default export is Emscripten's factory.

${readFileSync(join(folder, 'dist/license.occt.txt'), 'utf8')}`;
}

export function thirdPartyNotices() {
  // three ships these decoders without their licences' texts, which TypeScript and Lit share.
  const apache = readFileSync(join(ROOT, 'node_modules/typescript/LICENSE.txt'), 'utf8');
  const [, litLicence] = noticeOfPackage('@lit/reactive-element');
  const bsdTerms = litLicence.slice(litLicence.indexOf('Redistribution and use'));
  const underApache = 'Licensed under the Apache License, Version 2.0, whose text is below.';
  const notices = [
    ...BUNDLED_PACKAGES.map(noticeOfPackage),
    ['Draco', `Copyright The Draco Authors. ${underApache}\nIts loader was changed into a module.`],
    [
      'Basis Universal',
      `Copyright Binomial LLC. ${underApache}\nIts loader was changed into a module that generates no code.`,
    ],
    [
      'Zstandard, within Basis Universal',
      `Copyright (c) Facebook, Inc. All rights reserved.\n\n${bsdTerms}`,
    ],
    ['Apache License 2.0', apache],
    ['occt-import-js', occtNotice()],
  ];
  const sections = notices.map(
    ([title, text]) => `## ${title}\n\n\`\`\`text\n${text.trim()}\n\`\`\`\n`,
  );
  return [
    '# Third-party notices\n\nThe files in this folder contain the following software.\n',
    ...sections,
  ].join('\n');
}
