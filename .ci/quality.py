"""Fail if the scoreboard's shares of the rivals' errors pass their limits, or if the GPU's differ from the CPU's."""

import re
import subprocess
import sys

SCOREBOARD = "../shared/tools/scoreboard.py"
UPSCALING = {"mse": 0.7, "flip": 0.9, "flicker": 0.75}
LIMITS = {
    "waves-still": {"mse": 1.0},
    "waves-moving": {"mse": 1.0},
    "waves-disc": {"mse": 1.0, "mse_edge": 1.0},
    "courtyard": UPSCALING,
    "machine": UPSCALING,
    "room-1spp": {"mse": 0.75, "flip": 0.9, "flicker": 0.85},
}
GPU_TOLERANCE = 0.02


def scores(program: str, device: str) -> dict[tuple[str, str], tuple[float, float]]:
    """The error and its share, by sequence and measure."""
    text = subprocess.check_output([sys.executable, SCOREBOARD, program, "--device", device], text=True)
    print(f"On the {device}:\n{text}")
    return {
        (line.split()[0], measure): (float(error), float(share))
        for line in text.splitlines()
        for measure, error, share in re.findall(r"(\w+) (\S+) \((\S+)x\)", line)
    }


def main() -> None:
    cpu, gpu = (scores(sys.argv[1], device) for device in ("cpu", "gpu"))
    faults = []
    for sequence, limits in LIMITS.items():
        for measure, limit in limits.items():
            error, share = cpu[sequence, measure]
            if share > limit:
                faults.append(f"{sequence}: {measure} is {share} of the rival's, over {limit}")
            if abs(gpu[sequence, measure][0] / error - 1) > GPU_TOLERANCE:
                faults.append(f"{sequence}: {measure} on the GPU differs from the CPU's by over {GPU_TOLERANCE:.0%}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
