"""Fail if the scoreboard's shares of the rivals' errors pass their limits, or if the GPU's differ from the CPU's."""

import re
import subprocess
import sys

SCOREBOARD = "../shared/tools/scoreboard.py"
Limits = dict[str, dict[str, float]]
WAVES: Limits = {
    "waves-still": {"mse": 1.0},
    "waves-moving": {"mse": 1.0},
    "waves-disc": {"mse": 1.0, "mse_edge": 1.0},
}
QUALITY: Limits = {
    "courtyard": {"mse": 0.65, "flip": 0.8, "flicker": 0.67},
    "machine": {"mse": 0.45, "flip": 0.66, "flicker": 0.57},
    "room-1spp": {"mse": 0.66, "flip": 0.83, "flicker": 0.78},
}
FAST: Limits = {"courtyard": {"mse": 0.8}, "machine": {"mse": 0.6}, "room-1spp": {"mse": 0.75}}
GPU_TOLERANCE = 0.02


def scores(program: str, device: str, preset: str) -> dict[tuple[str, str], tuple[float, float]]:
    """The error and its share, by sequence and measure."""
    text = subprocess.check_output(
        [sys.executable, SCOREBOARD, program, "--device", device, "--preset", preset], text=True
    )
    print(f"The {preset} preset on the {device}:\n{text}")
    return {
        (line.split()[0], measure): (float(error), float(share))
        for line in text.splitlines()
        for measure, error, share in re.findall(r"(\w+) (\S+) \((\S+)x\)", line)
    }


def check(program: str, preset: str, every_limit: Limits) -> list[str]:
    cpu, gpu = (scores(program, device, preset) for device in ("cpu", "gpu"))
    faults = []
    for sequence, limits in every_limit.items():
        for measure, limit in limits.items():
            error, share = cpu[sequence, measure]
            if share > limit:
                faults.append(f"{preset}, {sequence}: {measure} is {share} of the rival's, over {limit}")
            if abs(gpu[sequence, measure][0] / error - 1) > GPU_TOLERANCE:
                faults.append(
                    f"{preset}, {sequence}: {measure} on the GPU differs from the CPU's by over {GPU_TOLERANCE:.0%}"
                )
    return faults


def main() -> None:
    faults = check(sys.argv[1], "quality", WAVES | QUALITY) + check(sys.argv[1], "fast", WAVES | FAST)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
