"""Times one process. Needs Linux."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Cost(NamedTuple):
    cpu_seconds: float
    wall_seconds: float
    # A child's peak starts from its parent's, so the caller must stay small.
    peak_mib: float


class JobFailed(Exception):
    pass


def measure(arguments: Sequence[object], *, visit: Callable[[str], None] | None = None) -> tuple[Cost, str]:
    """What a process costs, and what it prints. A server's first line is given to `visit`, and it is then ended."""
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as errors:
        child = subprocess.Popen(list(map(str, arguments)), stdout=subprocess.PIPE, stderr=errors, text=True)
        assert child.stdout
        if visit and (address := child.stdout.readline().strip()):
            try:
                visit(address)
            finally:
                child.kill()
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        if status and not (visit and os.WIFSIGNALED(status)):
            errors.seek(0)
            raise JobFailed(errors.read().strip() or printed)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024), printed


def cost_of(*arguments: object) -> Cost:
    return measure(arguments)[0]
