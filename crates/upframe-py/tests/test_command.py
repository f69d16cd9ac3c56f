import json
import signal
import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "upframe"]


def test_output_and_exit_status_are_the_native_ones():
    assert "1920" in str(json.loads(subprocess.check_output([*COMMAND, "plan", "3840x2160", "--json"])))
    assert subprocess.run([*COMMAND, "plan", "large"], capture_output=True).returncode == 2


def test_ctrl_c_stops_a_job(tmp_path):
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*COMMAND, "demo", "--height", "180", "-o", tmp_path / "demo"], preexec_fn=as_in_a_terminal
    ) as job:
        while not (tmp_path / "demo").exists() and job.poll() is None:
            time.sleep(0.01)
        job.send_signal(signal.SIGINT)
    assert job.returncode == -signal.SIGINT
