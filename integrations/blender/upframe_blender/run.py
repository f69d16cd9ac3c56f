"""The button: runs the upframe program on the scene's frames."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import bpy
from bpy.types import Context, Event, Operator, Scene

from . import switch

#: A frame number to look for in a file's name.
PROBE = 987654


def frames_pattern(scene: Scene) -> Path:
    """Where Blender saves the frames, with `#` for the number."""
    path = Path(scene.render.frame_path(frame=PROBE)).absolute()
    # Blender pads the last run of `#` in the name, or else appends four digits.
    runs = re.findall("#+", Path(scene.render.filepath).name)
    width = len(runs[-1]) if runs else 4
    before, _, after = path.name.rpartition(f"{PROBE:0{width}}")
    return path.with_name(before + "#" * width + after)


def result_folder(scene: Scene) -> Path:
    chosen = scene.upframe.folder
    return Path(bpy.path.abspath(chosen)).absolute() if chosen else frames_pattern(scene).parent / "upframe"


def command(context: Context) -> list[str]:
    """The program and its arguments. No shell sees them."""
    scene = context.scene
    # The program is a preference, so that a downloaded .blend file cannot choose it.
    add_on = context.preferences.addons.get(__package__)
    chosen = bpy.path.abspath(add_on.preferences.program) if add_on else ""
    words = [chosen or os.environ.get("UPFRAME", "upframe"), scene.upframe.job, str(frames_pattern(scene))]
    words += ["-o", f"{result_folder(scene)}{os.sep}", "--size", "{}x{}".format(*switch.output_size(scene))]
    rendered = [layer.name for layer in scene.view_layers if layer.use]
    if len(rendered) > 1:
        words.append(f"--layer={context.view_layer.name if context.view_layer.use else rendered[0]}")
    return words + ["--force"] * scene.upframe.overwrite


class Reconstruct(Operator):
    """Turn the rendered frames into the finished shot. Esc stops it"""

    bl_idname = "upframe.reconstruct"
    bl_label = "Reconstruct Frames"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(context.scene.upframe.enabled)

    def execute(self, context: Context) -> set[str]:
        """Called from scripts: waits for the program."""
        return self._finish() if self._start(context) else {"CANCELLED"}

    def invoke(self, context: Context, _event: Event) -> set[str]:
        """Called from the button: Blender stays usable meanwhile."""
        if not self._start(context):
            return {"CANCELLED"}
        self._timer = context.window_manager.event_timer_add(0.25, window=context.window)
        context.window_manager.modal_handler_add(self)
        context.workspace.status_text_set("Upframe is reconstructing the frames. Esc stops it.")
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type != "ESC" and self._process.poll() is None:
            return {"PASS_THROUGH"}
        self.cancel(context)
        return self._finish()

    def cancel(self, context: Context) -> None:
        self._process.terminate()
        context.window_manager.event_timer_remove(self._timer)
        context.workspace.status_text_set(None)

    def _start(self, context: Context) -> bool:
        words = command(context)
        self._folder = result_folder(context.scene)
        # A pipe that nobody reads would fill up and stall the program.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it outlives this call; _finish closes it)
        try:
            self._process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=self._log, stderr=self._log)
        except OSError as error:
            self._log.close()
            self.report({"ERROR"}, f"Cannot run {words[0]}: {error.strerror}. Set Program in Upframe's preferences")
            return False
        return True

    def _finish(self) -> set[str]:
        failed = self._process.wait() != 0
        with self._log as log:
            log.seek(0)
            lines = log.read().decode(errors="replace").splitlines()
        if failed:
            self.report({"ERROR"}, "\n".join(["Upframe stopped early", *lines[-5:]]))
            return {"CANCELLED"}
        for line in [*lines, f"Upframe wrote the shot to {self._folder}"]:
            self.report({"INFO"}, line)
        return {"FINISHED"}
