"""The `warpwave` command."""

import signal
import sys

from . import _native


def main() -> None:
    """Runs the command line in this process and exits with its status."""
    # Python's own handler would only take note of Ctrl-C, and wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_command(sys.argv))


if __name__ == "__main__":
    main()
