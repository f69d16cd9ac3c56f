"""Turns a renderer's small, noisy frames into finished pictures.

Arrays are (height, width, channels), or (height, width) for one channel, with row 0 at the top. Sizes are
(width, height).
"""

from ._upframe import Bridge, Camera, CameraJitter, Denoiser, Meter, Plan, Spatial, Temporal, Upscaler, constants
from ._upframe import __version__ as __version__

__all__ = [
    "Bridge",
    "Camera",
    "CameraJitter",
    "Denoiser",
    "Meter",
    "Plan",
    "Spatial",
    "Temporal",
    "Upscaler",
    "constants",
]
