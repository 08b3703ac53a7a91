// A 3MF with some of everything that is read.
import { modelPart, triangleObject } from '../support/3mf-writer.js';

const PROPERTIES = `
<m:pbmetallicdisplayproperties id="2"><m:pbmetallic metallicness="1" roughness="0.2"/></m:pbmetallicdisplayproperties>
<basematerials id="3" displaypropertiesid="2">
<base name="Red" displaycolor="#FF0000"/><base name="A &amp; B" displaycolor="#00808033"/></basematerials>
<m:colorgroup id="4"><m:color color="#FF0000"/><m:color color="#00FF0080"/></m:colorgroup>
<m:texture2d id="5" path="/a.png" tilestyleu="mirror"/>
<m:texture2dgroup id="6" texid="5"><m:tex2coord u="0" v="0"/><m:tex2coord u="2" v="0.25"/></m:texture2dgroup>
<m:compositematerials id="7" matid="3" matindices="0 1"><m:composite values="3 1"/></m:compositematerials>
<m:multiproperties id="8" pids="3 4 6" blendmethods="mix mix"><m:multi pindices="0 1 1"/><m:multi pindices="1 0"/></m:multiproperties>`;

const TRIANGLES = [
  '',
  'pid="4" p1="0" p2="1" p3="0"',
  'pid="6" p1="0" p2="1" p3="1"',
  'pid="7" p1="0"',
  'pid="8" p1="0" p2="1" p3="0"',
  'paint_color="80C403"',
];
const LATTICE = `<b:beamlattice radius="1" cap="butt" ballmode="all" ballradius="2">
<b:beams><b:beam v1="0" v2="1" r2="0.5"/></b:beams><b:balls><b:ball vindex="2" r="1"/></b:balls></b:beamlattice>`;

export const ROOT_PART = modelPart(`${PROPERTIES}
${triangleObject('id="9" pid="3" pindex="0"', TRIANGLES, LATTICE)}
<object id="1"><components><!-- both -->
<component objectid="9" transform="0 1 0 -1 0 0 0 0 1 5 0 0"/>
<component p:path="/3D/a.model" objectid="2"/>
</components></object>`);

export const SETTINGS = `<config><object id="1"><metadata key="extruder" value="2"/>
<part id="9" subtype="normal_part"><metadata key="name" value="Lid"/></part>
<part id="2" subtype="negative_part"/></object>
<object id="9"><volume firstid="0" lastid="2"/><volume firstid="3" lastid="5">
<metadata key="extruder" value="1"/></volume></object></config>`;

export const OTHER_PARTS = {
  '3D/a.model': modelPart(triangleObject('id="2"'), '', 'inch'),
  'Metadata/model_settings.config': SETTINGS,
  'Metadata/project_settings.config': '{"filament_colour": ["#FF0000", "#00FF00"]}',
  // The start of a PNG with alpha.
  'a.png': Buffer.from('89504e470d0a1a0a0000000d49484452000000010000000108060000', 'hex'),
};
