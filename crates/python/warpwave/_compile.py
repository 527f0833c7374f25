"""A source tree, built into a corpus."""

import json
import shlex
from collections.abc import Iterable
from typing import Any

from . import _arguments, _native
from ._arguments import Paths, StrPath
from ._progress import watching


def compile(
    sources: Paths,
    output: StrPath,
    *,
    cuda_arch: str | None = None,
    hip_arch: str | None = None,
    cuda_flags: str | Iterable[str] = (),
    hip_flags: str | Iterable[str] = (),
    compile_commands: Paths = (),
    timeout: float = 300,
    threads: int | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Compiles CUDA and HIP sources into a folder that `index` reads. The same call again does only what is left.

    The environment variables `NVCC`, `HIPCC` and `HIPIFY` name the tools. No GPU is needed.

    Args:
        sources: Folders or files. They are never changed.
        output: A new or empty folder, or an earlier output of `compile`.
        cuda_arch: NVIDIA's target. By default it is that in `compile_commands.json`, or else `sm_89`.
        hip_arch: AMD's target, likewise, or else `gfx1100`.
        cuda_flags: Further arguments for nvcc, as a list or as one text.
        hip_flags: The same for hipcc.
        compile_commands: The `compile_commands.json` to take flags from. By default, those among the sources.
        timeout: The seconds that one source may take.
        threads: How many sources are compiled at once; one per core by default.
        progress: Show a progress bar on standard error.

    Returns:
        The `summary` of `compile.json`: the `tools`, and the `sources`, each with its `status` and its first `error`.

    Raises:
        ToolError: A compiler is not installed.
        InputNotFoundError: There is no source.
    """
    options = _arguments.options(
        cuda_arch=cuda_arch,
        hip_arch=hip_arch,
        cuda_flags=_flags(cuda_flags),
        hip_flags=_flags(hip_flags),
        compile_commands=_arguments.paths(compile_commands),
        timeout=timeout,
    )
    with watching("compiling", progress, threads) as watch:
        printed = _native.compile(_arguments.paths(sources), _arguments.path(output), options, watch)
    summary: dict[str, Any] = json.loads(printed)
    return summary


def _flags(flags: str | Iterable[str]) -> list[str]:
    return shlex.split(flags) if isinstance(flags, str) else list(flags)
