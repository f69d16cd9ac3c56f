"""A tiny scene in real Blender, and its frames as upframe-io reads them."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
import OpenEXR
import pytest

import upframe_blender


@pytest.fixture(scope="session")
def add_on():
    upframe_blender.register()
    yield
    upframe_blender.unregister()


@pytest.fixture
def scene(add_on, tmp_path):
    """A floor, a monkey and a sky that glow with patterns, under a camera that moves, turns and zooms."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    scene.render.resolution_x, scene.render.resolution_y = 128, 96
    scene.render.filepath = str(tmp_path / "frames é" / "shot_v2.")
    scene.frame_start, scene.frame_end = 2, 3

    material = bpy.data.materials.new("glow")
    scene.world = bpy.data.worlds.new("sky")
    for owner, scale in ((material, 1.7), (scene.world, 5.0)):
        owner.use_nodes = True
        nodes, links = owner.node_tree.nodes, owner.node_tree.links
        checker, emission = nodes.new("ShaderNodeTexChecker"), nodes.new("ShaderNodeEmission")
        checker.inputs["Scale"].default_value = scale
        links.new(nodes.new("ShaderNodeNewGeometry").outputs["Position"], checker.inputs["Vector"])
        links.new(checker.outputs["Color"], emission.inputs["Color"])
        links.new(emission.outputs[0], owner.node_tree.get_output_node("CYCLES").inputs["Surface"])
    bpy.ops.mesh.primitive_plane_add(size=16, location=(0, 0, -0.1))
    bpy.ops.mesh.primitive_monkey_add(location=(0, 0, 1))
    for mesh in bpy.data.meshes:
        mesh.materials.append(material)

    bpy.ops.object.camera_add()
    scene.camera = camera = bpy.context.object
    for frame in (0, 20):
        camera.location = (0.04 * frame, -6 + 0.03 * frame, 2)
        camera.rotation_euler = (1.4, 0.002 * frame, 0.01 * frame)
        camera.data.lens = 30 + 0.1 * frame
        camera.keyframe_insert("location", frame=frame)
        camera.keyframe_insert("rotation_euler", frame=frame)
        camera.data.keyframe_insert("lens", frame=frame)
    for key in (key for curve in curves() for key in curve.keyframe_points):
        key.interpolation = "LINEAR"
    return scene


def curves():
    for action in bpy.data.actions:
        yield from action.fcurves if bpy.app.version < (5, 0) else action.layers[0].strips[0].channelbags[0].fcurves


def save_as(scene, file_format):
    settings = scene.render.image_settings
    if bpy.app.version >= (5, 0):
        settings.media_type = {"FFMPEG": "VIDEO", "OPEN_EXR_MULTILAYER": "MULTI_LAYER_IMAGE"}.get(file_format, "IMAGE")
    settings.file_format = file_format


@dataclass
class Exr:
    header: dict
    channels: dict
    said: str = ""

    @staticmethod
    def open(path, said=""):
        file = OpenEXR.File(str(path), separate_channels=True)
        channels = {name: c.pixels.astype(np.float64) for part in file.parts for name, c in part.channels.items()}
        return Exr(dict(file.header()), channels, said)

    def stack(self, prefix, letters):
        return np.stack([self.channels[prefix + letter] for letter in letters], axis=-1)


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Reads a file through upframe-io, into Upframe's own channels and attributes."""
    build = ["cargo", "build", "-q", "-p", "upframe-io", "--example", "to_frame", "--message-format=json"]
    messages = subprocess.run(build, cwd=Path(__file__).parent, check=True, stdout=subprocess.PIPE).stdout
    program = next(filter(None, (json.loads(line).get("executable") for line in messages.splitlines())))

    def read(path, *view):
        output = tmp_path_factory.mktemp("read") / "frame.exr"
        return Exr.open(output, subprocess.check_output([program, path, output, *view], text=True))

    return read


def render(scene):
    """Renders the animation, and returns its files."""
    bpy.ops.render.render(animation=True)
    return [scene.render.frame_path(frame=frame) for frame in range(scene.frame_start, scene.frame_end + 1)]
