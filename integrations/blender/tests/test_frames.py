"""What upframe-io reads from the add-on's frames agrees with what Cycles rendered."""

import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
from conftest import Exr, render, save_as

from upframe_blender import note


def project(frame, points):
    """World points (or directions, with w = 0) to pixels, by the frame's camera."""
    clip = points @ frame.header["viewMatrix"] @ frame.header["projectionMatrix"]
    height, width = frame.channels["Z"].shape
    return (clip[..., :2] / clip[..., 3:] * [0.5, -0.5] + 0.5) * [width, height]


def centres(frame):
    return np.stack(np.indices(frame.channels["Z"].shape)[::-1], axis=-1) + 0.5


def positions(path, infix=""):
    points = Exr.open(path).stack(f"ViewLayer.Position.{infix}", "XYZ")
    return np.concatenate([points, np.ones_like(points[..., :1])], axis=-1)


def jitter_error(frame, path):
    """How far from where the header says, in pixels, Cycles sampled."""
    miss = project(frame, positions(path)) - (centres(frame) - frame.header["jitterOffset"])
    return np.abs(miss[frame.channels["Z"] < 1e9]).max()


def own_shift(scene):
    scene.camera.data.shift_x, scene.camera.data.shift_y = 0.11, -0.07


def keyed_shift(scene):
    for frame, shift in ((0, 0.0), (5, 0.1)):
        scene.camera.data.shift_x = shift
        scene.camera.data.keyframe_insert("shift_x", frame=frame)


def driven_shift(scene):
    scene.camera.data.driver_add("shift_y").driver.expression = "frame / 100"


def portrait(scene):
    scene.render.resolution_x = 70


def vertical_fit_and_wide_pixels(scene):
    scene.camera.data.sensor_fit, scene.render.pixel_aspect_x = "VERTICAL", 1.5
    own_shift(scene)


def tall_pixels(scene):
    scene.render.pixel_aspect_y = 2


def orthographic(scene):
    scene.camera.data.type = "ORTHO"
    own_shift(scene)


def scaled_parent(scene):
    scene.camera.parent = bpy.data.objects.new("rig", None)
    scene.collection.objects.link(scene.camera.parent)
    scene.camera.parent.scale = (1.2, 1.2, 1.2)


def blurred_and_persistent(scene):
    scene.render.use_motion_blur = scene.render.use_persistent_data = True
    scene.cycles.pixel_filter_type, scene.cycles.samples = "BOX", 4


SETUPS = [own_shift, keyed_shift, driven_shift, portrait, vertical_fit_and_wide_pixels, tall_pixels, orthographic]


@pytest.mark.parametrize("setup", [*SETUPS, scaled_parent, blurred_and_persistent])
def test_jitter_and_camera_agree_with_the_pixels_and_the_vector_pass(scene, read, setup):
    setup(scene)
    bpy.context.view_layer.use_pass_position = True
    scene.upframe.enabled = True
    paths = render(scene)
    last, this = map(read, paths)

    assert np.abs(this.header["jitterOffset"] - last.header["jitterOffset"]).min() > 0.1
    assert jitter_error(last, paths[0]) < 0.01
    assert jitter_error(this, paths[1]) < 0.01

    hit, points = this.channels["Z"] < 1e9, positions(paths[1])
    np.testing.assert_allclose(-(points @ this.header["viewMatrix"])[hit, 2], this.channels["Z"][hit], rtol=1e-3)
    if setup is orthographic:
        assert "motion.X" not in this.channels
        assert "orthographic" in this.said
        return
    # The Vector pass leaves out any change of shift, the user's own included.
    if setup in (keyed_shift, driven_shift):
        assert np.abs(last.header["projectionMatrix"][2, :2] - this.header["projectionMatrix"][2, :2]).max() > 0.01
        last.header["projectionMatrix"][2, :2] = this.header["projectionMatrix"][2, :2]
    motion = (project(last, points) - project(this, points))[hit]
    assert np.abs(motion).max() > 0.2
    np.testing.assert_allclose(this.stack("motion.", "XY")[hit], motion, atol=0.02)
    assert "WithoutSky" in this.said
    assert "jitter" not in this.said


def test_without_a_camera_the_sky_is_estimated(scene, read):
    scene.upframe.enabled = True
    last, this = map(read, render(scene))
    scene.upframe.enabled = False
    scene.render.resolution_percentage = 50
    save_as(scene, "OPEN_EXR_MULTILAYER")
    bpy.context.view_layer.use_pass_z = bpy.context.view_layer.use_pass_vector = True
    scene.cycles.samples = 8
    plain = read(render(scene)[1])

    height, width = plain.channels["Z"].shape
    clip = (centres(plain) / [width, height] - 0.5) * [2, -2]
    rays = clip / np.diag(this.header["projectionMatrix"])[:2]
    rays = np.concatenate([rays, np.broadcast_to([-1, 0], rays.shape)], axis=-1)
    truth = project(last, rays @ np.linalg.inv(this.header["viewMatrix"])) - centres(plain)
    sky = plain.channels["Z"] >= 1e9
    assert "estimated" in plain.said
    assert "no jitter" in plain.said
    assert np.abs(truth[sky]).max() > 0.5
    np.testing.assert_allclose(plain.stack("motion.", "XY")[sky], truth[sky], atol=0.05)

    scene.render.use_motion_blur = True
    assert "motion blur" in read(render(scene)[1]).said


def test_the_scenes_own_animation_still_plays(scene, read):
    for frame, exposure in ((2, 1.0), (3, 4.0)):
        scene.cycles.film_exposure = exposure
        scene.keyframe_insert("cycles.film_exposure", frame=frame)
    scene.upframe.enabled = True
    assert [read(path).channels["R"].max() for path in render(scene)] == pytest.approx([0.8, 3.2], rel=0.01)


def test_a_camera_marker_is_a_cut(scene, read):
    bpy.ops.object.camera_add(location=(5, 0, 2), rotation=(1.4, 0, 1.5))
    for frame, camera in ((0, scene.camera), (3, bpy.context.object)):
        scene.timeline_markers.new("cut", frame=frame).camera = camera
    bpy.context.view_layer.use_pass_position = True
    scene.upframe.enabled = True
    paths = render(scene)
    frames = list(map(read, paths))
    assert [frame.header.get("reset") for frame in frames] == [None, 1]
    assert max(map(jitter_error, frames, paths)) < 0.01
    assert [(camera.shift_x, camera.shift_y) for camera in bpy.data.cameras] == [(0, 0)] * 2


def test_stereo_has_jitter_and_motion_in_both_views(scene, read):
    bpy.context.view_layer.use_pass_position = True
    scene.upframe.enabled = True
    mono = read(render(scene)[1])
    # With the eyes together, each must see what the one camera saw.
    scene.render.use_multiview, scene.camera.data.stereo.interocular_distance = True, 0
    path = render(scene)[1]
    for view in ("left", "right"):
        eye = read(path, view)
        assert "viewMatrix" not in eye.header
        assert "motion.X" in eye.channels
        eye.header |= {name: mono.header[name] for name in ("viewMatrix", "projectionMatrix")}
        miss = project(eye, positions(path, f"{view}.")) - centres(eye) + eye.header["jitterOffset"]
        assert np.abs(miss[eye.channels["Z"] < 1e9]).max() < 0.01


def test_denoising_gets_its_guides_from_a_layer_with_any_name(scene, read):
    bpy.context.view_layer.name = "fore ground.é.001"
    scene.upframe.job, scene.upframe.enabled = "denoise", True
    assert {"albedo.R", "specularAlbedo.R", "N.X", "Z", "motion.Y"} <= read(render(scene)[0]).channels.keys()


def test_a_saved_file_renders_in_another_process(scene, read, tmp_path):
    bpy.context.view_layer.use_pass_position = True
    scene.upframe.enabled = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    script = (
        "import sys, bpy, upframe_blender; upframe_blender.register(); bpy.ops.wm.open_mainfile(filepath=sys.argv[1]);"
        "bpy.context.scene.frame_current = 7; bpy.context.scene.render.filepath = sys.argv[2];"
        "bpy.ops.render.render(write_still=True); upframe_blender.unregister()"
    )
    still = tmp_path / "still.exr"
    subprocess.run([sys.executable, "-c", script, tmp_path / "shot.blend", still], cwd=Path(__file__).parents[1])
    frame = read(still)
    assert np.abs(frame.header["jitterOffset"]).min() > 0.1
    assert jitter_error(frame, still) < 0.01


@pytest.mark.parametrize("text", ["take 3 | approved", "é" * 300])
def test_the_users_note_follows_ours(scene, read, text):
    scene.render.use_stamp_note, scene.render.stamp_note_text = True, text
    scene.upframe.enabled = True
    path = render(scene)[1]
    kept = Exr.open(path).header["Note"].split(" | ", 1)[1]
    assert text.startswith(kept)
    assert len(kept) >= min(len(text), 100)
    assert "viewMatrix" in read(path).header
    assert scene.render.stamp_note_text == text


def test_the_longest_note_fits():
    number = -1.23456789e-10
    fields = {"jitter": [number] * 2, "view": [number] * 12, "orthographic": [number] * 6, "vector": [0], "reset": [1]}
    assert note.compose(fields, "mine").endswith("reset=1 | mine")
    assert len(note.compose(fields, "é" * 600).encode()) <= note.MAX_BYTES
