"""The add-on's settings and its panel in the Render properties."""

# Blender declares properties as annotations that are calls, not types.
# mypy: disable-error-code="valid-type"

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import AddonPreferences, Context, PropertyGroup

from . import run, switch


class Preferences(AddonPreferences):
    bl_idname = __package__

    program: StringProperty(
        name="Program", description="The upframe program. If empty, it is looked for on the PATH", subtype="FILE_PATH"
    )

    def draw(self, _context: Context) -> None:
        self.layout.prop(self, "program")


def _update(settings: "Settings", _context: Context) -> None:
    switch.turn_off(settings.id_data)
    if settings.enabled:
        switch.turn_on(settings.id_data)


class Settings(PropertyGroup):
    enabled: BoolProperty(
        name="Upframe",
        description="Render small, jittered frames for Upframe. Switching off restores every setting",
        options=set(),
        update=_update,
    )
    job: EnumProperty(
        name="Job",
        items=[
            ("upscale", "Upscale", "The frames are clean, or Cycles denoises them"),
            ("denoise", "Denoise and Upscale", "The frames have few samples, and Upframe denoises them"),
        ],
        options=set(),
        update=_update,
    )
    render_size: EnumProperty(
        name="Render Size",
        items=[
            ("100", "Native (100%)", "Antialiasing only"),
            ("67", "Quality (67%)", ""),
            ("58", "Balanced (58%)", ""),
            ("50", "Performance (50%)", ""),
            ("34", "Ultra Performance (34%)", ""),
        ],
        default="50",
        options=set(),
        update=_update,
    )
    folder: StringProperty(
        name="Result",
        description="The folder for the finished shot. If empty, a folder named upframe beside the frames",
        subtype="DIR_PATH",
        options={"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set(),
    )
    overwrite: BoolProperty(name="Overwrite", description="Replace results from an earlier render", options=set())


class Panel(bpy.types.Panel):
    bl_idname = "RENDER_PT_upframe"
    bl_label = "Upframe"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "render"

    def draw_header(self, context: Context) -> None:
        self.layout.prop(context.scene.upframe, "enabled", text="")

    def draw(self, context: Context) -> None:
        layout, scene = self.layout, context.scene
        layout.use_property_split = True
        layout.active = scene.upframe.enabled
        if scene.render.engine != "CYCLES":
            layout.label(text="Upframe is made for Cycles", icon="ERROR")
        for name in ("job", "render_size", "folder", "overwrite"):
            layout.prop(scene.upframe, name)
        layout.label(text="Renders {}x{} for {}x{}".format(*switch.render_size(scene), *switch.output_size(scene)))
        layout.operator(run.Reconstruct.bl_idname, icon="RENDER_ANIMATION")
