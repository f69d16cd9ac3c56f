"""What changes from frame to frame, and only while Blender renders: the camera's shift and the note."""

from typing import Any

from bpy.app.handlers import persistent
from bpy.types import Camera, Depsgraph, FCurve, Object, Scene

from . import camera, note, switch


class Loan:
    """Values that were changed, and are owed back."""

    def __init__(self) -> None:
        self.owed: list[tuple[Any, str, object]] = []

    def set(self, holder: Any, name: str, value: object) -> None:
        self.owed.append((holder, name, getattr(holder, name)))
        setattr(holder, name, value)

    def repay(self) -> None:
        while self.owed:
            setattr(*self.owed.pop())


#: For each scene that is rendering, its changes to the camera and to the note.
_rendering: dict[str, tuple[Loan, Loan]] = {}


def _shift_curves(data: Camera) -> list[FCurve]:
    """The keyframes and drivers that would overwrite the jitter."""
    animation = data.animation_data
    if animation is None:
        return []
    curves = list(animation.drivers)
    for user in (animation, *(strip for track in animation.nla_tracks for strip in track.strips)):
        if user.action and hasattr(user.action, "layers"):
            bags = (bag for layer in user.action.layers for strip in layer.strips for bag in strip.channelbags)
            curves += [curve for bag in bags if bag.slot == user.action_slot for curve in bag.fcurves]
        elif user.action:
            curves += user.action.fcurves
    return [curve for curve in curves if curve.data_path in ("shift_x", "shift_y") and not curve.mute]


def _keep_animated(owner: Camera | Scene) -> None:
    """After a change in a handler, Blender renders the owner's unanimated values unless its animation changed too."""
    if owner.animation_data:
        owner.animation_data.action_influence = owner.animation_data.action_influence


def _active_camera(scene: Scene) -> Object | None:
    """`scene.camera` lags behind the markers while Cycles visits the frames on either side for the Vector pass."""
    markers = [marker for marker in scene.timeline_markers if marker.camera and not marker.camera.hide_render]
    markers.sort(key=lambda marker: marker.frame)
    passed = [marker for marker in markers if marker.frame <= scene.frame_current] or markers[:1]
    return max(passed, key=lambda marker: marker.frame).camera if passed else scene.camera


@persistent
def begin(scene: Scene, *_: object) -> None:
    if scene.upframe.enabled:
        switch.turn_on(scene)
        _rendering.setdefault(scene.name_full, (Loan(), Loan()))


@persistent
def restore_camera(scene: Scene, *_: object) -> None:
    if scene.name_full in _rendering:
        _rendering[scene.name_full][0].repay()


@persistent
def restore(scene: Scene, *_: object) -> None:
    for loan in _rendering.get(scene.name_full, ()):
        loan.repay()


@persistent
def jitter(scene: Scene, depsgraph: Depsgraph) -> None:
    if scene.name_full not in _rendering or depsgraph.mode != "RENDER" or not (active := _active_camera(scene)):
        return
    camera_loan, note_loan = _rendering[scene.name_full]
    render, frame, placed = scene.render, scene.frame_current, active.evaluated_get(depsgraph)
    fields = {"jitter": [0.0, 0.0]}

    # A panorama ignores shift, and each of Multi-View's views has a camera of its own.
    shifts = placed.type == "CAMERA" and placed.data.type in ("PERSP", "ORTHO")
    if shifts and not (render.use_multiview and render.views_format == "MULTIVIEW"):
        film, offset = camera.Film.of(scene, placed.data), camera.jitter_offset(scene, frame)
        fields = {"jitter": list(offset), **({} if render.use_multiview else camera.fields(film, placed))}
        if camera.vector_pass_is_wrong(active):
            fields["vector"] = [0]
        across, up = film.shift(offset)
        shift = {"shift_x": placed.data.shift_x + across, "shift_y": placed.data.shift_y + up}
        for curve in _shift_curves(active.data):
            camera_loan.set(curve, "mute", True)
        for name, value in shift.items():
            camera_loan.set(active.data, name, value)
        _keep_animated(active.data)

    # Only a frame's first call writes the note. Later ones come from within Cycles, where a change to the scene can
    # leave a stereo view blank.
    if note_loan.owed:
        return
    if any(marker.camera and marker.frame == frame for marker in scene.timeline_markers):
        fields["reset"] = [1]
    user_text = render.stamp_note_text if render.use_stamp_note else ""
    note_loan.set(render, "stamp_note_text", note.compose(fields, user_text))
    note_loan.set(render, "use_stamp_note", True)
    _keep_animated(scene)


@persistent
def end(scene: Scene, *_: object) -> None:
    restore(scene)
    _rendering.pop(scene.name_full, None)


HOOKS = (
    ("render_init", begin),
    ("render_pre", restore),
    ("frame_change_pre", restore_camera),
    ("frame_change_post", jitter),
    ("render_complete", end),
    ("render_cancel", end),
)
