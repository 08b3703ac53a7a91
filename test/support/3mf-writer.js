import { zipOf } from './zip-writer.js';

const RELATIONSHIPS =
  '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Target="/3D/3dmodel.model" Id="a" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>';

export const modelPart = (resources, items = '<item objectid="1"/>', unit = 'meter') =>
  `<?xml version="1.0" encoding="UTF-8"?>
<model unit="${unit}" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02" xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06">
<resources>${resources}</resources>
<build>${items}</build>
</model>`;

export const packageOf = (root, others = {}, level = 6) =>
  zipOf({ '_rels/.rels': RELATIONSHIPS, '3D/3dmodel.model': root, ...others }, level);

/** One copy of a right triangle with sides of 4 for each of `triangles`, which are more attributes. */
export const triangleObject = (attributes = 'id="1"', triangles = [''], more = '') =>
  `<object ${attributes}><mesh>
<vertices><vertex x="0" y="0" z="0"/><vertex x="4.0" y="0" z="0"/><vertex x="0" y="4" z="0"/></vertices>
<triangles>${triangles.map((own) => `<triangle v1="0" v2="1" v3="2" ${own}/>`).join('')}</triangles>
${more}</mesh></object>`;

/** A wavy sheet of 2 × `side`² triangles. */
export function sheetPackage(side) {
  const lines = ['<object id="1"><mesh><vertices>'];
  for (let y = 0; y <= side; y++) {
    for (let x = 0; x <= side; x++) {
      const [u, v, w] = [x * 0.371, y * 0.293, Math.sin(x * 0.1 + y * 0.07)].map((at) =>
        at.toFixed(6),
      );
      lines.push(`<vertex x="${u}" y="${v}" z="${w}"/>`);
    }
  }
  lines.push('</vertices><triangles>');
  for (let cell = 0; cell < side * side; cell++) {
    const a = cell + Math.floor(cell / side);
    const b = a + side + 1;
    lines.push(`<triangle v1="${a}" v2="${a + 1}" v3="${b}"/>`);
    lines.push(`<triangle v1="${a + 1}" v2="${b + 1}" v3="${b}"/>`);
  }
  lines.push('</triangles></mesh></object>');
  return packageOf(modelPart(lines.join('\n')), {}, 1);
}
