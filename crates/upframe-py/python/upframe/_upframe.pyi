from collections.abc import Callable, Sequence
from typing import Any, Literal, Self, TypeAlias, TypedDict, Unpack, final, type_check_only

from numpy.typing import ArrayLike, DTypeLike, NDArray
from typing_extensions import disjoint_base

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
    "__version__",
    "constants",
    "run",
]
__version__: str

_Array: TypeAlias = NDArray[Any]
_Size: TypeAlias = tuple[int, int]
_Device: TypeAlias = Literal["auto", "cpu", "gpu"]
_Mode: TypeAlias = Literal["dlaa", "quality", "balanced", "performance", "ultra-performance"]
_DepthEncoding: TypeAlias = Literal["standard", "reversed", "minus_one_to_one"]

@type_check_only
class _Exposures(TypedDict, total=False):
    exposure: float | None
    pre_exposure: float

@type_check_only
class _Settings(_Exposures, total=False):
    jitter_offset: tuple[float, float] | CameraJitter
    reset: bool
    camera: Camera | None
    depth_encoding: _DepthEncoding | None
    motion_unit: Literal["pixels", "uv", "clip"]
    motion_coverage: Literal["everything", "without_sky", "without_camera"]
    motion_y_up: bool
    motion_forwards: bool
    motion_jittered: bool
    motion_at_output_size: bool

@type_check_only
class _Frame(_Settings, total=False):
    depth: ArrayLike | None
    motion: ArrayLike | None
    reactive: ArrayLike | None
    albedo: ArrayLike | None
    specular_albedo: ArrayLike | None
    normals: ArrayLike | None
    roughness: ArrayLike | None
    normal_roughness: ArrayLike | None
    specular_motion: ArrayLike | None
    specular_hit_distance: ArrayLike | None
    transparency_layer: ArrayLike | None
    transparency_opacity: ArrayLike | None

@type_check_only
class _Options(TypedDict, total=False):
    white_source: Literal["exposure", "manual"]
    white_point: float
    exposure_trim: float
    curve: Literal["hybrid", "softknee", "neutwo"]
    mode: Literal["composed", "replace"]
    passthrough: bool
    model_scale: float
    enlargement: Literal["matched", "classic"]
    filter: Literal["lanczos3", "bicubic", "area"]
    detail: float
    colour: float
    guard: float
    apply: bool
    debug: Literal["off", "proxy", "answer", "edit"]
    compare: Literal["off", "side_by_side", "wipe"]
    split: float
    zoom: float
    swap: bool

@disjoint_base
class Upscaler:
    def __new__(
        cls,
        size: _Size,
        *,
        device: _Device = "auto",
        sharpness: float = 0.0,
        preset: Literal["quality", "fast"] = "quality",
    ) -> Self: ...
    def upscale(self, colour: ArrayLike, *, out: _Array | None = None, **frame: Unpack[_Frame]) -> _Array: ...
    @property
    def size(self) -> _Size: ...
    @property
    def name(self) -> str: ...
    @property
    def device(self) -> Literal["cpu", "gpu"]: ...
    @property
    def memory(self) -> int: ...

@final
class Spatial(Upscaler): ...

@final
class Temporal(Upscaler): ...

@final
class Denoiser(Upscaler): ...

@final
class Plan:
    def __new__(cls, mode: _Mode, output: _Size) -> Self: ...
    @staticmethod
    def from_sizes(output: _Size, render: _Size) -> Plan: ...
    def jitter(self, index: int) -> CameraJitter: ...
    @property
    def output(self) -> _Size: ...
    @property
    def render(self) -> _Size: ...
    @property
    def min(self) -> _Size: ...
    @property
    def max(self) -> _Size: ...
    @property
    def jitter_phases(self) -> int: ...
    @property
    def mip_bias(self) -> float: ...

@final
class CameraJitter:
    def __new__(cls, x: float, y: float) -> Self: ...
    def apply(self, projection: ArrayLike, render: _Size) -> _Array: ...
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...
    @property
    def offset(self) -> tuple[float, float]: ...

@final
class Camera:
    def __new__(cls, view: ArrayLike, projection: ArrayLike, depth: _DepthEncoding | None = None) -> Self: ...
    @staticmethod
    def perspective(field_of_view: float, aspect: float, near: float, far: float) -> Camera: ...
    @staticmethod
    def orthographic(width: float, height: float, near: float, far: float) -> Camera: ...
    def look_at(self, eye: ArrayLike, target: ArrayLike) -> Camera: ...
    @property
    def view(self) -> _Array: ...
    @property
    def projection(self) -> _Array: ...

@final
class Bridge:
    def __new__(cls, *, device: _Device = "auto", **options: Unpack[_Options]) -> Self: ...
    def set_options(self, **options: Unpack[_Options]) -> None: ...
    def enhance(
        self,
        colour: ArrayLike,
        model: Callable[[_Array], ArrayLike],
        *,
        out: _Array | None = None,
        **frame: Unpack[_Exposures],
    ) -> _Array: ...
    def encode(
        self,
        colour: ArrayLike,
        *,
        dtype: DTypeLike | None = None,
        out: _Array | None = None,
        **frame: Unpack[_Exposures],
    ) -> _Array: ...
    def resolve(
        self,
        colour: ArrayLike,
        proxy: ArrayLike,
        answer: ArrayLike,
        *,
        out: _Array | None = None,
        **frame: Unpack[_Exposures],
    ) -> _Array: ...
    def hold(self, hold: bool) -> None: ...
    @property
    def white_point(self) -> float | None: ...

@final
class Meter:
    def __new__(cls) -> Self: ...
    def measure(self, colour: ArrayLike, *, reset: bool = False) -> float: ...

def constants(
    render: _Size, output: _Size, *, previous: Camera | None = None, **settings: Unpack[_Settings]
) -> dict[str, Any]: ...
def run(arguments: Sequence[str]) -> int: ...
