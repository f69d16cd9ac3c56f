"""What changes from frame to frame, and only while Blender renders: the camera's shift and the note."""

from typing import Any

from bpy.app.handlers import persistent
from bpy.types import Camera, Depsgraph, FCurve, Object, Scene

from . import camera, note, switch

#: For each scene that is rendering, the values to put back: holder, attribute, value.
_borrowed: dict[str, list[tuple[Any, str, object]]] = {}


def _borrow(scene: Scene, holder: Any, name: str, value: object) -> None:
    _borrowed[scene.name_full].append((holder, name, getattr(holder, name)))
    setattr(holder, name, value)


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
        _borrowed.setdefault(scene.name_full, [])


@persistent
def give_back(scene: Scene, *_: object) -> None:
    changes = _borrowed.get(scene.name_full, [])
    while changes:
        setattr(*changes.pop())


@persistent
def jitter(scene: Scene, depsgraph: Depsgraph) -> None:
    if scene.name_full not in _borrowed or depsgraph.mode != "RENDER" or not (active := _active_camera(scene)):
        return
    give_back(scene)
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
            _borrow(scene, curve, "mute", True)
        for name, value in shift.items():
            _borrow(scene, active.data, name, value)
        _keep_animated(active.data)

    if any(marker.camera and marker.frame == frame for marker in scene.timeline_markers):
        fields["reset"] = [1]
    user_text = render.stamp_note_text if render.use_stamp_note else ""
    _borrow(scene, render, "stamp_note_text", note.compose(fields, user_text))
    _borrow(scene, render, "use_stamp_note", True)
    _keep_animated(scene)


@persistent
def end(scene: Scene, *_: object) -> None:
    give_back(scene)
    _borrowed.pop(scene.name_full, None)


HOOKS = (
    ("render_init", begin),
    ("frame_change_pre", give_back),
    ("frame_change_post", jitter),
    ("render_complete", end),
    ("render_cancel", end),
)
