"""Times one frame of the temporal upscaler through Rust, C and Python, in turns and on the same buffers.

Run it in the checkout, with a release build of the package installed. Each figure is the least CPU time of a frame on
one thread. It fails if a front costs over 1.1 times Rust's call at 1080p, or over 50 microseconds more at 64x64.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import upframe
from numpy.typing import NDArray

ROUNDS = 20
ROUTES = ["Rust", "C", "Python", "Python, out="]


def build() -> str:
    command = "cargo build --release --locked -p upframe-py --features overhead --bench native --message-format json"
    messages = subprocess.run(command.split(), stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return next(str(path) for message in reversed(messages) if (path := json.loads(message).get("executable")))


def least(count: int, call: Callable[[], object]) -> int:
    def once() -> int:
        start = time.process_time_ns()
        call()
        return time.process_time_ns() - start

    return min(once() for _ in range(count))


def measure(program: str, size: tuple[int, int], count: int) -> list[float]:
    """Microseconds for each of `ROUTES`."""
    plan = upframe.Plan("performance", size)
    width, height = plan.render
    colour = np.random.default_rng(1).random((height, width, 3), np.float32)
    depth, motion = np.full((height, width), 5, np.float32), np.full((height, width, 2), 0.3, np.float32)
    upscaler, picture = upframe.Upscaler(size, device="cpu"), np.zeros((size[1], size[0], 3), np.float32)

    def frame(out: NDArray[np.float32] | None = None) -> None:
        upscaler.upscale(colour, depth=depth, motion=motion, jitter_offset=(0.25, -0.125), out=out)

    with tempfile.TemporaryDirectory() as folder:
        for name, array in ("colour", colour), ("depth", depth), ("motion", motion):
            array.tofile(Path(folder, name))
        command = [program, folder, f"{width}x{height}", f"{size[0]}x{size[1]}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as native:
            assert native.stdin and native.stdout
            rounds = []
            for _ in range(ROUNDS):
                print(count, file=native.stdin, flush=True)
                rust, c = map(int, native.stdout.readline().split())
                rounds.append([rust, c, least(count, frame), least(count, lambda: frame(picture))])
    return [min(times) / 1000 for times in zip(*rounds, strict=True)]


def main() -> int:
    os.environ["RAYON_NUM_THREADS"] = "1"
    program = build()
    large, small = measure(program, (1920, 1080), 3), measure(program, (64, 64), 200)
    print("| Through | 1920x1080 | Over Rust's | 64x64 | Less Rust's |\n|---|---|---|---|---|")
    for route, a, b in zip(ROUTES, large, small, strict=True):
        print(f"| {route} | {a / 1000:.1f} ms | {a / large[0]:.2f} | {b:.1f} µs | {b - small[0]:+.1f} µs |")
    return int(max(large) > 1.1 * large[0] or max(small) > small[0] + 50)


if __name__ == "__main__":
    sys.exit(main())
