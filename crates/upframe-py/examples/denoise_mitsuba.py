"""Denoises and enlarges a Mitsuba 3 animation: a camera that circles the Cornell box, at one sample a pixel.

Run `pip install mitsuba`, then `python denoise_mitsuba.py OUTPUT_FOLDER`.
"""

import argparse
import math
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np
import upframe
from numpy.typing import NDArray

FIELD_OF_VIEW = 39.0
GUIDES = {"type": "aov", "aovs": "albedo:albedo,normal:sh_normal,position:position"}


def render(scene: Any, eye: list[float], plan: upframe.Plan, index: int) -> NDArray[np.float32]:
    """Colour, albedo, normal and position, with every pixel sampled once at the frame's jitter."""
    width, height = plan.render
    to_world = mi.ScalarTransform4f().look_at(origin=eye, target=[0, 0, 0], up=[0, 1, 0])
    film = {"type": "hdrfilm", "width": width, "height": height}
    lens = mi.load_dict({"type": "perspective", "fov": FIELD_OF_VIEW, "to_world": to_world, "film": film})
    sampler, tracer, jitter = lens.sampler(), scene.integrator(), plan.jitter(index)
    sampler.seed(index)
    # `mi.render` scatters each sample over its pixel, so the rays are made here.
    pixels = np.zeros((height, width, 12), np.float32)
    for y, x in np.ndindex(height, width):
        ray, _ = lens.sample_ray_differential(0, 0, [(x + 0.5 + jitter.x) / width, (y + 0.5 + jitter.y) / height], 0)
        colour, _, guides = tracer.sample(scene, sampler, ray)
        pixels[y, x] = [*colour, *guides[-9:]]
    return pixels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--side", type=int, default=192, help="the pictures' width and height")
    parser.add_argument("--frames", type=int, default=24)
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)

    mi.set_variant("scalar_rgb")
    scene = mi.load_dict(mi.cornell_box() | {"integrator": GUIDES | {"colour": {"type": "path", "max_depth": 6}}})
    plan = upframe.Plan("performance", (arguments.side, arguments.side))
    denoiser = upframe.Denoiser(plan.output)
    lens = upframe.Camera.perspective(math.radians(FIELD_OF_VIEW), 1, 0.1, 100)

    for index in range(arguments.frames):
        angle = 0.008 * index
        eye = [3.9 * math.sin(angle), 0, 3.9 * math.cos(angle)]
        camera = lens.look_at(eye, [0, 0, 0])
        colour, albedo, normals, position = np.split(render(scene, eye, plan, index), 4, axis=2)
        # Depth runs along the view axis. Nothing but the camera moves, so the motion follows from it.
        depth = np.where(normals.any(axis=2), -(position @ camera.view[:3, 2] + camera.view[3, 2]), np.inf)
        picture = denoiser.upscale(
            colour, albedo=albedo, normals=normals, depth=depth, camera=camera, jitter_offset=plan.jitter(index).offset
        )
        for name, image in ("noisy", colour), ("denoised", picture):
            mi.util.write_bitmap(str(arguments.output / f"{name}.{index:04}.png"), image.copy(), write_async=False)


if __name__ == "__main__":
    main()
