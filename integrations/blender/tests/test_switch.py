"""The switch restores everything, the button runs the right command, and the extension installs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import bpy
import pytest
from conftest import curves, render, save_as


def snapshot(scene):
    """Every plain property of everything that the add-on could touch."""
    render, cameras = scene.render, list(bpy.data.cameras)
    holders = [scene, render, render.image_settings, scene.cycles, *scene.view_layers, *cameras, *curves()]
    plain = bool | int | float | str
    values = {
        (index, name): getattr(holder, name)
        for index, holder in enumerate(holders)
        for name in holder.bl_rna.properties.keys()  # noqa: SIM118 (iterating gives the properties, not their names)
        if isinstance(getattr(holder, name), plain) and name not in ("session_uid", "name", "name_full")
    }
    return values, [set(owner.keys()) - {"upframe", "cycles"} for owner in (scene, *scene.view_layers)]


@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "FFMPEG", "OPEN_EXR"])
def test_switching_off_restores_everything(scene, tmp_path, file_format):
    settings = scene.render.image_settings
    save_as(scene, file_format)
    settings.exr_codec, settings.color_mode = "DWAA", "RGB"
    scene.render.resolution_percentage, scene.render.use_motion_blur = 75, True
    scene.render.stamp_note_text, scene.render.use_stamp = "mine", True
    scene.cycles.use_denoising, scene.cycles.pixel_filter_type = True, "BOX"
    scene.camera.data.shift_x = 0.1
    scene.camera.data.keyframe_insert("shift_y", frame=0)
    scene.view_layers.new("second").use_pass_z = True
    scene.frame_set(1)
    before = snapshot(scene)

    scene.upframe.enabled = True
    scene.upframe.job = "denoise"
    assert scene.render.resolution_percentage == 38
    assert all(layer.use_pass_vector and layer.use_pass_normal for layer in scene.view_layers)
    scene.view_layers["second"].name = "renamed"
    render(scene)
    scene.frame_set(1)
    assert scene.camera.data.shift_x == pytest.approx(0.1, abs=1e-8)

    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.context.scene.upframe.enabled = False
    assert snapshot(bpy.context.scene) == before


@pytest.fixture
def recorder(tmp_path, monkeypatch):
    """Stands in for the program, and records its arguments."""
    program = tmp_path / "re corder"
    program.write_text(
        f"#!{sys.executable}\nimport json, sys\njson.dump(sys.argv[1:], open(sys.argv[0] + '.json', 'w'))\n"
        "sys.exit('a.exr: broken' if '--force' in sys.argv else 0)"
    )
    program.chmod(0o755)
    monkeypatch.setenv("UPFRAME", str(program))
    return lambda: json.loads(program.with_suffix(".json").read_text())


@pytest.mark.parametrize(("name", "pattern"), [("v10", "v10####.exr"), ("a_########_b", "a_########_b.exr")])
def test_the_button_passes_names_as_they_are(scene, recorder, tmp_path, name, pattern):
    folder = tmp_path / "it's $HOME; & é"
    scene.render.filepath = str(folder / name)
    scene.upframe.enabled = True
    assert bpy.ops.upframe.reconstruct() == {"FINISHED"}
    assert recorder() == ["upscale", str(folder / pattern), "-o", f"{folder}/upframe/", "--size", "128x96"]


def test_the_button_reports_failures(scene, recorder, monkeypatch):
    scene.view_layers.new("second")
    scene.upframe.job, scene.upframe.overwrite, scene.upframe.enabled = "denoise", True, True
    with pytest.raises(RuntimeError, match=r"a\.exr: broken"):
        bpy.ops.upframe.reconstruct()
    assert [recorder()[0], *recorder()[-2:]] == ["denoise", "--layer=ViewLayer", "--force"]

    monkeypatch.setenv("UPFRAME", "/no/such/upframe")
    with pytest.raises(RuntimeError, match="Cannot run /no/such/upframe"):
        bpy.ops.upframe.reconstruct()


def test_blender_builds_and_installs_the_extension(tmp_path):
    builder = next(Path(bpy.utils.resource_path("LOCAL")).rglob("blender_ext.py"))
    source, package = Path(__file__).parents[1] / "upframe_blender", tmp_path / "upframe.zip"
    subprocess.run([sys.executable, builder, "build", "--source-dir", source, "--output-filepath", package], check=True)
    script = (
        "import sys, bpy;"
        "bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo='user_default', enable_on_install=True);"
        "bpy.context.scene.upframe.enabled = True;"
        "bpy.context.preferences.addons['bl_ext.user_default.upframe'].preferences.program = '/chosen';"
        "print(sys.modules['bl_ext.user_default.upframe.run'].command(bpy.context)[0], flush=True);"
        "bpy.ops.preferences.addon_disable(module='bl_ext.user_default.upframe')"
    )
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path)}
    assert "/chosen" in subprocess.check_output([sys.executable, "-c", script, package], env=environment, text=True)
