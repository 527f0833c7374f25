"""Times one command. Needs Linux."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    # A child's peak starts from its parent's, so the caller must stay small.
    peak_mib: float


def cost(*argv: object) -> Cost:
    """Runs a command without showing its output. The script ends if the command fails."""
    command = list(map(str, argv))
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
