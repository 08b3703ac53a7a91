"""Writes the samples beside it. Needs NumPy, and OpenEXR's Python module and tools."""
import os
import subprocess

import Imath
import numpy
import OpenEXR

os.chdir(os.path.dirname(os.path.abspath(__file__)))

# Odd sides, and more rows than one block holds. exr.test.js has the same formula.
y, x = numpy.mgrid[0:35, 0:21]
RGB = {"R": 0.25 + x / 32, "G": 2.0 ** (y / 8 - 2), "B": 0.5 + (x // 8 + y // 8) / 16}
OTHERS = {"A": numpy.ones(x.shape, "f2"), "Z": x.astype("f4"), "id": (y // 4).astype("u4")}
TYPES = ["uint32", "float16", "float32"]
CODECS = ["none", "rle", "zips", "zip", "piz", "pxr24", "b44", "b44a", "dwaa", "dwab"]


def colors(kind, layer=""):
    return {layer + name: plane.astype(kind) for name, plane in RGB.items()}


def write(name, codec, planes, **attributes):
    header = {**OpenEXR.Header(21, 35), **attributes}
    header["compression"] = Imath.Compression(CODECS.index(codec))
    header["channels"] = {
        name: Imath.Channel(Imath.PixelType(TYPES.index(plane.dtype.name)))
        for name, plane in planes.items()
    }
    file = OpenEXR.OutputFile(f"{name}.exr", header)
    file.writePixels({name: plane.tobytes() for name, plane in planes.items()})
    file.close()


for codec in CODECS[1:]:
    write(codec, codec, {**colors("f2"), **OTHERS})
write("pxr24-float", "pxr24", colors("f4"))
# With all their bits, so few floats would be stored without compression.
coarse = {name: (plane.view("u4") & 0xFFFF0000).view("f4") for name, plane in colors("f4").items()}
write("piz-float", "piz", coarse)
write("none", "none", colors("f2"))
write("bottom-up", "zip", colors("f2"), lineOrder=Imath.LineOrder(1))
write("window", "zip", colors("f2"), dataWindow=Imath.Box2i(Imath.V2i(-5, -9), Imath.V2i(15, 25)))
write("grey", "zip", {"Y": RGB["R"].astype("f2")})
albedo = {f"View.Albedo.{name}": OTHERS["A"] for name in "RGB"}
write("layers", "zip", {**albedo, **colors("f2", "View.Combined.")})
subprocess.run("exrmaketiled -m -t 16 12 none.exr tiled.exr".split(), check=True)
subprocess.run("exrmultipart -combine -i zip.exr grey.exr -o multipart.exr".split(), check=True)

# Version 3.2 of that tool leaves the table of the six blocks' offsets empty.
with open("multipart.exr", "r+b") as file:
    data = file.read()
    table = data.rindex(b"scanlineimage") + len("scanlineimage") + 2
    at = table + 6 * 8
    file.seek(table)
    for block in range(6):
        file.write(at.to_bytes(8, "little"))
        at += 12 + int.from_bytes(data[at + 8 : at + 12], "little")
