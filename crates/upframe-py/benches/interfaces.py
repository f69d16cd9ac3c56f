"""Times every feature through Rust, C, Python and the command line, and prints the table of docs/performance.md.

Run it in the checkout, with a release build of the package installed. It takes about six minutes and several GB.
Arguments such as `fast` or `1280x720` pick rows. It fails if C or Python is slower than Rust over the rows as a whole.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import upframe

MOTIONS = ["still", "smooth", "chaotic"]
FEATURES = {"temporal": MOTIONS, "fast": MOTIONS, "denoise": MOTIONS, "spatial": ["any"], "colour": ["any"]}
# The frames to time in memory, and as files.
SIZES = {"64x64": (301, 64), "1280x720": (15, 12), "3840x2160": (3, 3), "7680x4320": (1, 2)}
UNTIMED = 2
MOST_OVERHEAD = 1.1


def build() -> str:
    command = "cargo build --release --locked -p upframe-py --features interfaces --bench native --message-format json"
    messages = subprocess.run(command.split(), stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return next(str(path) for message in reversed(messages) if (path := json.loads(message).get("executable")))


def milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return (time.perf_counter() - start) * 1e3


def through_python(folder: Path, feature: str, size: str, count: int) -> float:
    width, height = map(int, size.split("x"))
    shape = (height, width, -1) if feature == "colour" else (height // 2, width // 2, -1)
    frame: dict[str, Any] = {path.stem: np.fromfile(path, np.float32).reshape(shape) for path in folder.glob("*.f32")}
    picture, proxy = np.zeros((2, height, width, 4), np.float32)
    method = {"spatial": upframe.Spatial, "denoise": upframe.Denoiser}.get(feature, upframe.Temporal)
    upscaler = method(
        (width, height),
        device="cpu",
        sharpness=0.9 if feature == "spatial" else 0,
        preset="fast" if feature == "fast" else "quality",
    )
    bridge = upframe.Bridge(device="cpu")

    def call() -> None:
        if feature == "colour":
            bridge.resolve(frame["colour"], bridge.encode(frame["colour"], out=proxy), proxy, out=picture)
        else:
            upscaler.upscale(**frame, jitter_offset=(0.25, -0.125), out=picture)

    return statistics.median([milliseconds(call) for _ in range(UNTIMED + count)][UNTIMED:])


def through_files(folder: Path, feature: str, size: str, count: int, threads: int) -> float:
    """A frame's share of the whole command, without the interpreter's start."""
    with tempfile.TemporaryDirectory(dir=folder) as name:
        frames, proxy, out = (str(Path(name, part)) for part in ("frames", "proxy", "out"))
        Path(frames).mkdir()
        for index in range(count):
            Path(frames, f"frame.{index:04}.exr").hardlink_to(folder / "frame.exr")
        upscale = [frames, "-o", out, "--size", size, "--no-warm-up"]
        commands = {
            "temporal": [["upscale", *upscale]],
            "fast": [["upscale", *upscale, "--preset", "fast"]],
            "denoise": [["denoise", *upscale]],
            "spatial": [["upscale", *upscale, "--sharpness", "0.9"]],
            "colour": [
                ["encode", frames, "-o", proxy],
                ["resolve", frames, "--proxy", proxy, "--answer", proxy, "-o", out],
            ],
        }
        program, options = [sys.executable, "-m", "upframe"], ["--device", "cpu", "--threads", str(threads), "--json"]
        reports = [
            subprocess.run([*program, *command, *options], capture_output=True, check=True)
            for command in commands[feature]
        ]
        return 1e3 * sum(float(json.loads(report.stdout)["seconds"]) for report in reports) / count


def measure(program: str, folder: Path, feature: str, motion: str, size: str, threads: int) -> list[float]:
    os.environ["RAYON_NUM_THREADS"] = str(threads)
    count, files = SIZES[size]
    native = subprocess.check_output([program, folder, feature, motion, size, str(count)], text=True)
    # A process keeps the number of threads that it starts with.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        python = pool.submit(through_python, folder, feature, size, count).result()
    return [*map(float, native.split()), python, through_files(folder, feature, size, files, threads)]


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}"


def main() -> int:
    program, overheads = build(), []
    print("| Feature | Output | Motion | Rust | C | Python | Command line |\n|---|---|---|---|---|---|---|")
    for feature, size in product(FEATURES, SIZES):
        for motion in (motion for motion in FEATURES[feature] if {feature, size, motion} >= set(sys.argv[1:])):
            with tempfile.TemporaryDirectory() as name:
                runs = [measure(program, Path(name), feature, motion, size, n) for n in (1, os.cpu_count() or 1)]
            cells = (f"{figure(one)} / {figure(every)}" for one, every in zip(*runs, strict=True))
            print("|", " | ".join([feature, size, motion, *cells]), "|", flush=True)
            overheads += [(c / rust, python / rust) for rust, c, python, _ in runs]
    c, python = map(statistics.median, zip(*overheads, strict=True))
    print(f"\nAt the median, C takes {c:.2f} of Rust's time, and Python {python:.2f}.")
    return int(max(c, python) > MOST_OVERHEAD)


if __name__ == "__main__":
    sys.exit(main())
