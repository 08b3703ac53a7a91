"""Records where OpenUSD puts each mesh of the USD test files, for test/formats/usd/openusd.test.js.

    micromamba create -p ../openusd -c conda-forge openusd
    ../openusd/bin/python scripts/record-usd.py

It also saves each of our own usda samples as usdc, so that the binary reader meets OpenUSD's bytes.
"""

import json
import os
from pathlib import Path

from pxr import Gf, Sdf, Usd, UsdGeom, UsdSkel, Vt

ROOT = Path(__file__).resolve().parent.parent
FORMATS = ROOT / os.environ.get("TAOS_TEST_DATA", "../shared") / "formats"
TESTS = ROOT / "test/formats/usd"
# Of the stage's time range. They fall between frames, so that interpolation counts.
SHARES = [0.37, 0.813]
VERTICES_PER_MESH = 4
SHOWN = Usd.TraverseInstanceProxies()


def morphed(points, prim, skinning, skeleton, time):
    weights = skeleton.GetAnimQuery().ComputeBlendShapeWeights(time)
    mapper = skinning.GetBlendShapeMapper()
    shapes = UsdSkel.BlendShapeQuery(UsdSkel.BindingAPI(prim))
    shapes.ComputeDeformedPoints(
        *shapes.ComputeSubShapeWeights(mapper.Remap(weights) if mapper else weights),
        shapes.ComputeBlendShapePointIndices(),
        shapes.ComputeSubShapePointOffsets(),
        points,
    )


def world_points(prim, time):
    mesh = UsdGeom.Mesh(prim)
    points = Vt.Vec3fArray(list(mesh.GetPointsAttr().Get(time) or []))
    space = prim
    root = UsdSkel.Root.Find(prim)
    bound = root and UsdSkel.BindingAPI(prim).GetInheritedSkeleton()
    if bound:
        cache = UsdSkel.Cache()
        cache.Populate(root, SHOWN)
        skinning, skeleton = cache.GetSkinningQuery(prim), cache.GetSkelQuery(bound)
        if skinning.HasBlendShapes() and skeleton.GetAnimQuery():
            morphed(points, prim, skinning, skeleton, time)
        if skinning.HasJointInfluences():
            skinning.ComputeSkinnedPoints(skeleton.ComputeSkinningTransforms(time), points, time)
            space = bound.GetPrim()
    matrix = UsdGeom.XformCache(time).GetLocalToWorldTransform(space)
    used = sorted(set(mesh.GetFaceVertexIndicesAttr().Get(time) or []))
    return [matrix.Transform(Gf.Vec3d(points[index])) for index in used]


def instanced_meshes(prim, time):
    instancer = UsdGeom.PointInstancer(prim)
    cache = UsdGeom.XformCache(time)
    prototypes = [prim.GetPrimAtPath(path) for path in instancer.GetPrototypesRel().GetTargets()]
    mask = instancer.ComputeMaskAtTime(time)
    kinds = [kind for at, kind in enumerate(instancer.GetProtoIndicesAttr().Get(time)) if not mask or mask[at]]
    for kind, placing in zip(kinds, instancer.ComputeInstanceTransformsAtTime(time, time)):
        prototype = prototypes[kind]
        undone = cache.GetLocalToWorldTransform(prototype).GetInverse()
        matrix = undone * placing * cache.GetLocalToWorldTransform(prim)
        for name, points in meshes_below(prototype, time):
            yield name, [matrix.Transform(point) for point in points]


def meshes_below(top, time):
    prims = iter(Usd.PrimRange(top, Usd.TraverseInstanceProxies(Usd.PrimIsActive & ~Usd.PrimIsAbstract)))
    for prim in prims:
        imageable = UsdGeom.Imageable(prim)
        is_hidden = imageable and (
            imageable.GetVisibilityAttr().Get(time) == "invisible"
            or imageable.ComputePurpose() not in ("default", "render")
        )
        if is_hidden or not prim.HasDefiningSpecifier():
            prims.PruneChildren()
        elif prim.IsA(UsdGeom.PointInstancer):
            prims.PruneChildren()
            yield from instanced_meshes(prim, time)
        elif prim.IsA(UsdGeom.Mesh):
            yield prim.GetName(), world_points(prim, time)


def pose_at(stage, time):
    """By a mesh's name: its bounds and a few of its vertices, in metres with +Y up."""
    unit = UsdGeom.GetStageMetersPerUnit(stage)
    is_z_up = UsdGeom.GetStageUpAxis(stage) == "Z"
    by_name = {}
    for name, points in meshes_below(stage.GetPseudoRoot(), Usd.TimeCode(time)):
        for x, y, z in points:
            turned = (x, z, -y) if is_z_up else (x, y, z)
            by_name.setdefault(name, []).append([float(f"{value * unit:.6g}") for value in turned])
    return {
        name: {
            "bounds": [extreme(axis) for extreme in (min, max) for axis in zip(*points)],
            "vertices": [points[len(points) * at // VERTICES_PER_MESH] for at in range(VERTICES_PER_MESH)],
        }
        for name, points in by_name.items()
    }


def poses_of(path):
    stage = Usd.Stage.Open(str(path))
    start, end = stage.GetStartTimeCode(), stage.GetEndTimeCode()
    poses = [{"seconds": 0, "meshes": pose_at(stage, start)}]
    for share in SHARES if end > start else []:
        elapsed = (end - start) * share
        meshes = pose_at(stage, start + elapsed)
        if meshes != poses[0]["meshes"] or len(poses) > 1:
            poses.append({"seconds": elapsed / stage.GetTimeCodesPerSecond(), "meshes": meshes})
    return poses


def record(name, files):
    lines = [f"{json.dumps(key)}:{json.dumps(poses_of(path), separators=(',', ':'))}" for key, path in files]
    (TESTS / "recorded" / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


index = json.loads((FORMATS / "index.json").read_text())
record("real-files.json", [(it["path"], FORMATS / it["path"]) for it in index if it["path"].startswith("usd/")])
samples = sorted((TESTS / "samples").glob("*.usda"))
record("samples.json", [(path.name, path) for path in samples])
for path in samples:
    Sdf.Layer.FindOrOpen(str(path)).Export(str(path.with_suffix(".usdc")))
