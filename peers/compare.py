#!/usr/bin/env python3
"""Build Upframe and its rivals, and print the quality and speed tables of docs/performance.md.

Needs cargo, a Vulkan driver (Mesa's lavapipe will do) and: pip install numpy OpenEXR pyoidn
"""

import argparse
import json
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from typing import Any

PEERS = Path(__file__).resolve().parent
BUILT = PEERS / "target" / "release"
UPFRAME = PEERS.parent / "target" / "release" / "upframe"
OIDN = [sys.executable, str(PEERS / "oidn_peer.py")]
SIZE = "640x360"
MEASURES = ("mse", "flip", "flicker")


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def upframe(*arguments: str | Path) -> Any:
    return json.loads(run(UPFRAME, *arguments, "--json"))


def table(*heads: str) -> None:
    print()
    row(*heads)
    row(*["---"] * len(heads))


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def quality(scratch: Path, sequences: Path) -> None:
    table("Scene", "Preset", "Rival", "Error", "FLIP", "Flicker")
    for sequence in sorted(sequences.iterdir()):
        frames, ours, theirs = sequence / "frames", scratch / "ours", scratch / "theirs"
        noisy = sequence.name.endswith("1spp")
        command = ("denoise" if noisy else "upscale", frames, "-o", ours, "--size", SIZE, "--device", "cpu")
        if noisy:
            run(*OIDN, frames, frames := scratch / "denoised")
        run(BUILT / "fsr3-peer", frames, theirs, SIZE)
        rival = upframe("compare", theirs, sequence / "truth")
        for preset in "quality", "fast":
            upframe(*command, "--preset", preset, "--no-warm-up", "--force")
            own = upframe("compare", ours, sequence / "truth")
            shares = (f"{own[measure] / rival[measure]:.2f}" for measure in MEASURES)
            row(sequence.name, preset, "OIDN high, then FSR 3.1" if noisy else "FSR 3.1", *shares)


def speed() -> None:
    table("Feature", "Sizes", "Device", "ms", "Times a copy", "MB", "Rival", "Its ms", "Times as fast")

    def timed(feature: str, render: str, size: str, device: str, rival: str, rival_ms: float) -> None:
        chosen = ("--feature", "temporal", "--preset", "fast") if feature == "fast" else ("--feature", feature)
        own = upframe("bench", *chosen, "--render", render, "--size", size, "--device", device)
        figures = f"{own['compute_ms']:.1f}", f"{own['times_copy']:.1f}", f"{own['memory_bytes'] / 1e6:.0f}"
        against = rival, f"{rival_ms:.0f}", f"{rival_ms / own['compute_ms']:.1f}"
        row(feature, f"{render} to {size}", own["device_name"], *figures, *against)

    half, full, large = "960x540", "1920x1080", "3840x2160"
    fsr = {}
    for render, size in (half, full), (full, large):
        fsr[size] = float(run(BUILT / "fsr3-peer", "--bench", render, size).split()[-1])
        for feature, device in product(("temporal", "fast"), ("cpu", "gpu")):
            timed(feature, render, size, device, "FSR 3.1", fsr[size])
    timed("spatial", full, large, "cpu", "Lanczos 3", float(run(BUILT / "resize-peer")))
    oidn = float(run(*OIDN, "--bench", half, "--quality", "fast").split()[0])
    timed("denoise", half, full, "cpu", "OIDN fast, 960x540 alone", oidn)
    timed("colour", full, full, "cpu", "one frame of FSR 3.1", fsr[full])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=("quality", "speed"))
    only = parser.parse_args().only
    for folder in PEERS.parent, PEERS:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=folder, check=True)
    if only != "speed":
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            run(BUILT / "sequences", scratch / "sequences")
            quality(scratch, scratch / "sequences")
    if only != "quality":
        speed()


if __name__ == "__main__":
    main()
