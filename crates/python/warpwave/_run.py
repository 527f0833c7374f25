"""One kernel, run on NumPy arrays."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _arguments, _native
from ._memory import Listing, content
from .errors import UsageError

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Entry = dict[str, Any]
_TYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64".split()


@dataclass(frozen=True)
class Run:
    """What a kernel left.

    Attributes:
        arguments: The arguments in their order, each array as a new one with its final values.
        variables: The variables that were given, and the others that the kernel wrote, by name.
        hazards: Undefined behaviour, the first of each kind. On a GPU the values could be others.
        possible_hazards: What sound kernels do too, but which can make a result depend on the GPU.
        stop: Why the kernel did not end, or `None` if it did.
        steps: The instructions that it executed, counted once for each warp.
        has_printed: Whether it called `printf`, whose text is not made.
    """

    arguments: list[Any]
    variables: dict[str, Any]
    hazards: list[dict[str, Any]]
    possible_hazards: list[dict[str, Any]]
    stop: str | None
    steps: int
    has_printed: bool


def run(
    listing: Listing,
    arguments: Sequence[Any] | Mapping[str, Any] | os.PathLike[str],
    *,
    grid: int | Sequence[int] | None = None,
    block: int | Sequence[int] | None = None,
    kernel: str | None = None,
    shared_bytes: int | None = None,
    variables: Mapping[str, Any] | None = None,
    host: Listing | None = None,
    max_steps: int | None = None,
) -> Run:
    """Runs one kernel on the CPU. The arrays that it is given are left as they are.

    Args:
        listing: The kernel's machine code. A `str` is the text itself; a `pathlib.Path` is read.
        arguments: One for each parameter. An array is a buffer, in C order; a later array that lies inside an earlier
            one points into it. A number takes the parameter's type, unless it is NumPy's. `None` is a null pointer,
            and a tuple is a struct by value. In place of the list, give a launch file's `pathlib.Path` or its dict.
        grid: The blocks in the grid, such as `4` or `(4, 2)`.
        block: The threads in a block.
        kernel: The kernel's name, if the listing has several.
        shared_bytes: The bytes of `extern __shared__` memory.
        variables: An array or a NumPy number for each `__constant__` or `__device__` variable that the host fills.
        host: Host assembly that still has its fatbin, for the constant banks that SASS reads.
        max_steps: Stop after so many instructions, counted once for each warp.

    Raises:
        UsageError: The arguments or the sizes do not suit the kernel.
        KernelNotFoundError: `kernel` does not name exactly one kernel.
        InputError: The listing has no kernel, or needs what warpwave or the launch lacks.
    """
    import numpy

    packer = _Packer()
    if isinstance(arguments, os.PathLike):
        launch = _read_launch(arguments)
    elif isinstance(arguments, Mapping):
        launch = dict(arguments)
    else:
        launch = {"arguments": [packer.argument(argument) for argument in arguments]}
    given = {name: numpy.asarray(value) for name, value in (variables or {}).items()}
    if given and "variables" not in launch and "buffers" not in launch and isinstance(arguments, Sequence):
        launch["variables"] = [packer.buffer(value, name) for name, value in given.items()]
    elif given:
        raise UsageError("with a launch file, give the variables in it")
    sizes = {"grid": _axes(grid), "block": _axes(block), "kernel": kernel, "shared_bytes": shared_bytes}
    launch |= {key: value for key, value in sizes.items() if value is not None}
    host_bytes = None if host is None else content(host)
    text = _arguments.options(**launch).encode()
    printed, values = _native.run(content(listing), text, packer.contents(), host_bytes, max_steps)
    result = json.loads(printed)
    unpacker = _Unpacker(iter(packer.arrays), iter(values))
    originals = arguments if isinstance(arguments, Sequence) else [None] * len(result["arguments"])
    final = [unpacker.argument(entry, old) for entry, old in zip(result["arguments"], originals, strict=True)]
    for entry in result.get("buffers", []):
        unpacker.buffer(entry)
    written = {entry["name"]: unpacker.buffer(entry) for entry in result.get("variables", [])}
    facts = ("hazards", "possible_hazards", "stop", "steps", "has_printed")
    return Run(final, written, **{fact: result[fact] for fact in facts})


def _read_launch(path: os.PathLike[str]) -> _Entry:
    try:
        return dict(json.loads(content(path)))
    except (TypeError, ValueError) as error:
        raise UsageError(f"{os.fspath(path)} is no launch file: {error}") from None


def _axes(size: int | Sequence[int] | None) -> list[int] | None:
    import numpy

    return None if size is None else list(numpy.atleast_1d(size).tolist())


def _address(array: "NDArray[Any]") -> int:
    return int(array.ctypes.data)


class _Packer:
    """Makes the entries of a launch, and keeps the arrays behind its buffers in their order."""

    def __init__(self) -> None:
        self.arrays: list[NDArray[Any]] = []

    def argument(self, value: Any) -> _Entry:
        import numpy

        if value is None:
            return {"type": "pointer"}
        if isinstance(value, numpy.ndarray):
            return self._alias(value) or self.buffer(value, str(len(self.arrays)))
        if isinstance(value, tuple):
            return {"fields": [self.argument(field) for field in value]}
        if isinstance(value, numpy.generic) and value.dtype.name in _TYPES:
            return {"type": value.dtype.name, "value": hex(int.from_bytes(value.tobytes(), "little"))}
        if isinstance(value, bool | int | float):
            return {"value": value}
        raise UsageError(f"a {type(value).__name__} cannot be an argument; give an array, a number, a tuple or None")

    def buffer(self, array: "NDArray[Any]", name: str) -> _Entry:
        if array.dtype.hasobject or not array.dtype.isnative:
            raise UsageError(f"an array of {array.dtype} cannot be a buffer; convert it with `astype`")
        self.arrays.append(array)
        if array.dtype.name in _TYPES:
            return {"name": name, "type": array.dtype.name, "count": array.size}
        return {"name": name, "type": "uint8", "count": array.nbytes}

    def _alias(self, array: "NDArray[Any]") -> _Entry | None:
        import numpy

        for number, earlier in enumerate(self.arrays):
            if array is earlier or numpy.shares_memory(array, earlier):
                start = _address(array) - _address(earlier)
                is_inside = 0 <= start <= earlier.nbytes - array.nbytes
                if array is not earlier and not (is_inside and array.flags.c_contiguous and earlier.flags.c_contiguous):
                    raise UsageError(
                        "two arrays overlap; the later must be a contiguous part of the earlier, or a copy"
                    )
                return {"type": "pointer", "to": str(number), "plus_bytes": start}
        return None

    def contents(self) -> list[bytes]:
        return [array.tobytes() for array in self.arrays]


class _Unpacker:
    """Makes the final values, in the shapes and types of the arrays that were given."""

    def __init__(self, given: Iterator["NDArray[Any]"], values: Iterator[bytes | None]) -> None:
        self._given = given
        self._values = values
        self._memory: dict[str, bytearray] = {}

    def argument(self, entry: _Entry, old: Any) -> Any:
        import numpy

        if "fields" in entry:
            olds = old or [None] * len(entry["fields"])
            return tuple(self.argument(field, one) for field, one in zip(entry["fields"], olds, strict=True))
        if "count" in entry or "values" in entry:
            return self.buffer(entry)
        if isinstance(old, numpy.ndarray):
            memory = self._memory[entry["to"]]
            return numpy.frombuffer(memory, old.dtype, old.size, entry.get("plus_bytes", 0)).reshape(old.shape)
        return entry.get("value") if old is None else old

    def buffer(self, entry: _Entry) -> Any:
        """An array, or for a buffer of a launch file that is too long to hold, its entry."""
        import numpy

        given = next(self._given, None)
        values = next(self._values)
        if values is None:
            return entry
        memory = self._memory[entry.get("name", "")] = bytearray(values)
        if given is None:
            return numpy.frombuffer(memory, entry["type"].replace("bfloat16", "uint16"))
        # A variable can be longer than what was copied to it.
        array = numpy.frombuffer(memory, given.dtype, len(memory) // given.itemsize)
        return array.reshape(given.shape) if array.size == given.size else array
