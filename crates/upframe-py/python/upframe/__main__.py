"""The `upframe` command."""

import signal
import sys

from ._upframe import run


def main() -> int:
    # Python would only note Ctrl-C, and act on it once the whole job had returned.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
