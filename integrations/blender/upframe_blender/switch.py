"""The settings that the switch changes, and their restoration.

The user's values are kept in a custom property of the scene or view layer that they belong to, so they survive saving,
copying and renaming.
"""

import json
import math
from functools import reduce
from typing import Any

from bpy.types import Scene, ViewLayer

SAVED = "upframe_saved"
PERCENTAGE = "render.resolution_percentage"

#: A setting whose value is kept, because changing another changes it.
KEEP = None

#: Set and restored in this order. Those that a version of Blender lacks are skipped.
SCENE_SETTINGS: dict[str, object] = {
    "render.image_settings.media_type": "MULTI_LAYER_IMAGE",
    "render.image_settings.file_format": "OPEN_EXR_MULTILAYER",
    "render.image_settings.color_mode": KEEP,
    "render.image_settings.color_depth": KEEP,
    "render.image_settings.exr_codec": "ZIP",
    # Blender 5.0.1 cannot save several parts when pixels are not square.
    "render.image_settings.use_exr_interleave": True,
    "render.image_settings.views_format": "MULTIVIEW",
    "render.use_file_extension": True,
    # Both would leave the frames without motion.
    "render.use_motion_blur": False,
    "render.use_sequencer": False,
    "render.use_crop_to_border": False,
    # Handlers that change the camera during a render need this.
    "render.use_lock_interface": True,
    "render.use_stamp": False,
    # The Box filter ignores the width.
    "cycles.pixel_filter_type": "BLACKMAN_HARRIS",
    "cycles.filter_width": 0.01,
    "cycles.use_animated_seed": True,
}
PASSES = ("use_pass_combined", "use_pass_z", "use_pass_vector")
DENOISE_PASSES = ("use_pass_normal", "use_pass_diffuse_color", "use_pass_glossy_color")


def _locate(owner: Scene | ViewLayer, path: str) -> tuple[Any, str]:
    *parents, name = path.split(".")
    return reduce(lambda holder, parent: getattr(holder, parent, None), parents, owner), name


def _assign(owner: Scene | ViewLayer, values: dict[str, object]) -> None:
    for path, value in values.items():
        holder, name = _locate(owner, path)
        if value is not KEEP and getattr(holder, name, value) != value:
            setattr(holder, name, value)


def _change(owner: Scene | ViewLayer, values: dict[str, object]) -> None:
    if SAVED not in owner:
        present = [path for path in values if hasattr(*_locate(owner, path))]
        owner[SAVED] = json.dumps({path: getattr(*_locate(owner, path)) for path in present})
        _assign(owner, values)


def turn_on(scene: Scene) -> None:
    """Sets up the scene, and each view layer that is not yet set up."""
    denoising = scene.upframe.job == "denoise"
    percentage = math.ceil(scene.render.resolution_percentage * int(scene.upframe.render_size) / 100)
    _change(scene, {PERCENTAGE: percentage, **SCENE_SETTINGS, **({"cycles.use_denoising": False} if denoising else {})})
    for layer in scene.view_layers:
        _change(layer, dict.fromkeys(PASSES + DENOISE_PASSES if denoising else PASSES, True))


def turn_off(scene: Scene) -> None:
    """Gives every setting its value from before `turn_on`."""
    for owner in (scene, *scene.view_layers):
        if SAVED in owner:
            saved = json.loads(owner[SAVED])
            known = {PERCENTAGE, *SCENE_SETTINGS, "cycles.use_denoising", *PASSES, *DENOISE_PASSES}
            _assign(owner, {path: value for path, value in saved.items() if path in known})
            del owner[SAVED]


def _size(scene: Scene, percentage: int) -> tuple[int, int]:
    return scene.render.resolution_x * percentage // 100, scene.render.resolution_y * percentage // 100


def render_size(scene: Scene) -> tuple[int, int]:
    """The size that Blender renders."""
    return _size(scene, scene.render.resolution_percentage)


def output_size(scene: Scene) -> tuple[int, int]:
    """The size that Blender would render with the switch off."""
    return _size(scene, json.loads(scene.get(SAVED, "{}")).get(PERCENTAGE, scene.render.resolution_percentage))
