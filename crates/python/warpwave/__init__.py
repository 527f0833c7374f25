"""Indexes CUDA programs and their HIP twins, and tells without a GPU whether two kernels compute the same.

>>> import warpwave
>>> out = warpwave.index(warpwave.DEMO, "out", progress=False)
>>> warpwave.open("out").overview.column_names[:4]
['row_id', 'filename', 'pair_id', 'kernel']
"""

from . import _native, plot
from ._clean import clean
from ._compare import Comparison, Review, compare, review, similar
from ._compile import compile
from ._export import export
from ._job import DEMO, index
from ._memory import inspect, to_tables, verify
from ._pair import Pair
from ._reward import Reward, reward
from ._run import Run, run
from ._score import score
from ._tables import Index, Tables, open
from ._views import Report
from .errors import (
    BadIndexError,
    ClusterError,
    FolderInUseError,
    HubError,
    InputChangedError,
    InputError,
    InputNotFoundError,
    KernelNotFoundError,
    StorageError,
    ToolError,
    UnfinishedIndexError,
    UsageError,
    WarpwaveError,
)

__version__ = _native.VERSION

__all__ = [
    "DEMO",
    "BadIndexError",
    "ClusterError",
    "Comparison",
    "FolderInUseError",
    "HubError",
    "Index",
    "InputChangedError",
    "InputError",
    "InputNotFoundError",
    "KernelNotFoundError",
    "Pair",
    "Report",
    "Review",
    "Run",
    "Reward",
    "StorageError",
    "Tables",
    "ToolError",
    "UnfinishedIndexError",
    "UsageError",
    "WarpwaveError",
    "clean",
    "compare",
    "compile",
    "export",
    "index",
    "inspect",
    "open",
    "plot",
    "review",
    "reward",
    "run",
    "score",
    "similar",
    "to_tables",
    "verify",
]
