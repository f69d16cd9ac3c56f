"""Render at half size, press the button, and come closer to a native render than a plain resize does."""

import os
from pathlib import Path

import bpy
import numpy as np
import pytest
from conftest import Exr, render, save_as

pytestmark = pytest.mark.end_to_end


def lanczos(image, height, width):
    def weights(to, of):
        distance = (np.arange(to)[:, None] + 0.5) * of / to - (np.arange(of) + 0.5)
        kernel = np.sinc(distance) * np.sinc(distance / 3) * (np.abs(distance) < 3)
        return kernel / kernel.sum(axis=1, keepdims=True)

    rows, columns = weights(height, image.shape[0]), weights(width, image.shape[1])
    return np.einsum("yi,ijc,xj->yxc", rows, image, columns, optimize=True)


def error(image, truth):
    return np.sqrt(np.mean((np.clip(image, 0, 1) ** (1 / 2.2) - np.clip(truth, 0, 1) ** (1 / 2.2)) ** 2))


def ordinary_render(scene, path, percentage, samples):
    scene.render.filepath, scene.render.resolution_percentage, scene.cycles.samples = str(path), percentage, samples
    bpy.ops.render.render(write_still=True)
    return Exr.open(path).stack("", "RGB")


def light_the_scene():
    """Swaps the glow for a surface that the sky lights, so that few samples are noisy."""
    tree = bpy.data.materials["glow"].node_tree
    diffuse = tree.nodes.new("ShaderNodeBsdfDiffuse")
    tree.links.new(tree.nodes["Checker Texture"].outputs["Color"], diffuse.inputs["Color"])
    tree.links.new(diffuse.outputs[0], tree.get_output_node("CYCLES").inputs["Surface"])


@pytest.mark.parametrize(("job", "samples"), [("upscale", 16), ("denoise", 2)])
def test_the_finished_shot_beats_a_plain_resize(scene, tmp_path, job, samples):
    if "UPFRAME" not in os.environ:
        pytest.fail("name the upframe binary in UPFRAME, or pass -m 'not end_to_end'")
    if job == "denoise":
        light_the_scene()
    scene.render.resolution_x, scene.render.resolution_y = 192, 128
    scene.frame_start, scene.frame_end, scene.frame_current = 1, 16, 16

    # The rival is an ordinary antialiased render with as many samples.
    save_as(scene, "OPEN_EXR")
    scene.cycles.pixel_filter_type = "BOX"
    small = ordinary_render(scene, tmp_path / "small.exr", 50, samples)
    native = ordinary_render(scene, tmp_path / "native.exr", 100, 128)

    scene.render.filepath, scene.cycles.samples = str(tmp_path / "my frames" / "shot."), samples
    scene.upframe.job, scene.upframe.enabled = job, True
    last = Path(render(scene)[-1])
    assert bpy.ops.upframe.reconstruct() == {"FINISHED"}

    assert len(list((last.parent / "upframe").iterdir())) == 16
    result = Exr.open(last.parent / "upframe" / last.name).stack("", "RGB")
    assert result.shape == native.shape
    assert error(result, native) < error(lanczos(small, 128, 192), native)
