"""Jitter as camera shift, and the camera as Upframe reads it."""

import math
from dataclasses import dataclass

from bpy.types import Camera, Object, Scene

from .switch import output_size, render_size


def _radical_inverse(index: int, base: int) -> float:
    return (index % base + _radical_inverse(index // base, base)) / base if index else 0.0


def jitter_offset(scene: Scene, frame: int) -> tuple[float, float]:
    """How far a frame's picture moves, in pixels with y down: Halton (2, 3), eight phases for each output pixel."""
    phases = math.ceil(8 * (output_size(scene)[0] / render_size(scene)[0]) ** 2)
    index = frame % phases + 1
    return 0.5 - _radical_inverse(index, 2), 0.5 - _radical_inverse(index, 3)


@dataclass(frozen=True)
class Film:
    """The rendered picture, measured in units of camera shift."""

    width: float
    height: float
    pixels: tuple[int, int]

    @staticmethod
    def of(scene: Scene, camera: Camera) -> "Film":
        pixels = render_size(scene)
        width, height = pixels[0] * scene.render.pixel_aspect_x, pixels[1] * scene.render.pixel_aspect_y
        unit = {"HORIZONTAL": width, "VERTICAL": height}.get(camera.sensor_fit, max(width, height))
        return Film(width / unit, height / unit, pixels)

    def shift(self, offset: tuple[float, float]) -> tuple[float, float]:
        """The shift that moves the picture by `offset`."""
        return -offset[0] * self.width / self.pixels[0], offset[1] * self.height / self.pixels[1]


def vector_pass_is_wrong(placed: Object) -> bool:
    """Cycles writes nonsense for an orthographic camera that moves. Anything that could move it counts."""

    def may_move(link: Object | None) -> bool:
        return link is not None and bool(link.animation_data or link.constraints or may_move(link.parent))

    return placed.data.type == "ORTHO" and (may_move(placed) or bool(placed.data.animation_data))


def fields(film: Film, placed: Object) -> dict[str, list[float]]:
    """The note's fields for an evaluated camera object without jitter."""
    camera = placed.data
    if camera.type == "ORTHO":
        kind, zoom = "orthographic", 1 / camera.ortho_scale
    else:
        kind = "perspective"
        zoom = camera.lens / (camera.sensor_height if camera.sensor_fit == "VERTICAL" else camera.sensor_width)
    # Rendering ignores the scale of a camera.
    view = placed.matrix_world.normalized().inverted_safe()
    across, up = 2 / film.width, 2 / film.height
    axis = [-camera.shift_x * across, -camera.shift_y * up]
    return {
        "view": [value for row in view[:3] for value in row],
        kind: [zoom * across, zoom * up, *axis, camera.clip_start, camera.clip_end],
    }
