// Large usda files, each of one kind of bulk. `size` is in proportion to the bytes.
const list = (count, item) => `[${Array.from({ length: count }, (_, at) => item(at)).join(', ')}]`;
const tuple = (...values) => `(${values.map((value) => +value.toFixed(5)).join(', ')})`;
const layer = (body) => `#usda 1.0
(
    endTimeCode = 100
    metersPerUnit = 1
    startTimeCode = 0
)

def Xform "Root"
{
${body}
}
`;

/** Quads with a normal and a UV for each corner, as Blender writes them. */
function sheet(side, phase) {
  const pointAt = (at) => [at % (side + 1), Math.floor(at / (side + 1))];
  const pointOf = (corner) => {
    const face = corner >> 2;
    return face + Math.floor(face / side) + [0, 1, side + 2, side + 1][corner & 3];
  };
  const perCorner = (item) => list(side * side * 4, (corner) => item(...pointAt(pointOf(corner))));
  const position = (x, y) => tuple(x, y, Math.sin(x + phase) * Math.cos(y / 3));
  return `int[] faceVertexCounts = ${list(side * side, () => 4)}
int[] faceVertexIndices = ${list(side * side * 4, pointOf)}
normal3f[] normals = ${perCorner((x, y) => tuple(Math.cos(x + phase), Math.sin(y / 3), 1))} (
    interpolation = "faceVarying"
)
point3f[] points = ${list((side + 1) ** 2, (at) => position(...pointAt(at)))}
texCoord2f[] primvars:st = ${perCorner((x, y) => tuple(x / side, y / side))} (
    interpolation = "faceVarying"
)
uniform token subdivisionScheme = "none"`;
}

const material = (index) => `def Material "Paint${index}"
{
token outputs:surface.connect = </Root/Paint${index}/Surface.outputs:surface>
def Shader "Surface"
{
uniform token info:id = "UsdPreviewSurface"
color3f inputs:diffuseColor = ${tuple(index / 20, 0.5, 0.2)}
token outputs:surface
}
}`;

const part = (index, translation) => `def Xform "Part${index}"
{
double3 xformOp:translate${translation}
uniform token[] xformOpOrder = ["xformOp:translate"]
def Mesh "Shape"
{
rel material:binding = </Root/Paint${index % 20}>
${sheet(4, index)}
}
}`;

const repeat = (count, item) => Array.from({ length: count }, (_, at) => item(at)).join('\n');
const keys = (index) =>
  repeat(101, (time) => `${time}: ${tuple(index, Math.sin(time + index), 0)},`);

export const USD_FILES = {
  'one mesh': (size) => layer(`def Mesh "Sheet"\n{\n${sheet(Math.round(160 * size ** 0.5), 0)}\n}`),
  parts: (size) =>
    layer(`${repeat(20, material)}\n${repeat(300 * size, (at) => part(at, ` = (${at}, 0, 0)`))}`),
  'moving parts': (size) =>
    layer(
      `${repeat(20, material)}\n${repeat(100 * size, (at) => part(at, `.timeSamples = {\n${keys(at)}\n}`))}`,
    ),
};
