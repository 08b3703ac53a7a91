import { it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { loadModel } from '../../src/formats/load-model.js';
import { refuses } from '../support/polygon-files.js';
import { zipOf } from '../support/zip-writer.js';

const bytesOf = (start) => Buffer.from(start.padEnd(700, '\x01\0\x7f'), 'latin1');
const wide = (text) => Buffer.from(text, 'utf16le').toString('latin1');

for (const [name, bytes, message] of [
  ['a.fbx', bytesOf('Kaydara FBX Binary  \0\x1a\0'), /FBX file\. Export it as glTF/],
  ['text.fbx', Buffer.from('; FBX 7.4.0 project file\n'), /FBX file/],
  [
    'a.ifc',
    Buffer.from("ISO-10303-21;\nHEADER;\nFILE_SCHEMA (('IFC4'));\nENDSEC;"),
    /IFC file\. Export it as glTF/,
  ],
  ['a.blend', bytesOf('BLENDER-v293REND'), /Blender file\. Export it as glTF/],
  ['five.blend', bytesOf('BLENDER17-01v0500REND'), /Blender file\. Export/],
  ['zstd.blend', bytesOf('\x28\xb5\x2f\xfd'), /Blender file is\. Export it as glTF/],
  ['gzip.blend', gzipSync('BLENDER-v279'), /Blender file, export it as glTF/],
  [
    'a.skp',
    bytesOf(`\xff\xfe\xff\x0e${wide('SketchUp Model')}`),
    /SketchUp file\. Export it as glTF/,
  ],
  [
    'a.SLDPRT',
    bytesOf('\xc3\xa9\x07\x91\0\0\0\x04filler\x14\0\x06\0\x08\0'),
    /SolidWorks file\. Export it as STEP/,
  ],
  ['old.SLDASM', bytesOf('\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1'), /SolidWorks .*Export it as STEP/],
  ['a.dae', Buffer.from('<?xml version="1.0"?>\n<COLLADA version="1.4.1">'), /COLLADA file/],
  ['a.3dm', bytesOf('3D Geometry File Format       70'), /Rhino file/],
]) {
  it(`names what ${name} is and what to export, also in a zip`, async () => {
    for (const source of [bytes, zipOf({ 'license.txt': 'Free', [name]: bytes })]) {
      await refuses(loadModel(source), 'not-a-model', message);
    }
  });
}
