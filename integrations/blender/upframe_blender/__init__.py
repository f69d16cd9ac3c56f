"""Sets a scene up for Upframe with one switch, and runs Upframe on its frames."""

import bpy

from . import handlers, interface, run

CLASSES = (interface.Preferences, interface.Settings, run.Reconstruct, interface.Panel)


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    bpy.types.Scene.upframe = bpy.props.PointerProperty(type=interface.Settings)
    for hook, handler in handlers.HOOKS:
        getattr(bpy.app.handlers, hook).append(handler)


def unregister() -> None:
    for hook, handler in handlers.HOOKS:
        getattr(bpy.app.handlers, hook).remove(handler)
    del bpy.types.Scene.upframe
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)
