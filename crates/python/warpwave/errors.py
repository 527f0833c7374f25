"""Why a call could not be done. Faults in the data are findings, never exceptions."""


class WarpwaveError(Exception):
    """The base of every exception that warpwave raises."""


class UsageError(WarpwaveError, ValueError):
    """An argument is wrong."""


class InputError(WarpwaveError):
    """An input cannot be read as a corpus, a listing or a tokenizer."""


class InputNotFoundError(InputError, FileNotFoundError):
    """An input does not exist, or holds nothing to index."""


class InputChangedError(InputError):
    """An input is no longer what, or where, it was when it was indexed."""


class HubError(InputError):
    """The Hugging Face Hub refused, or could not be reached."""


class FolderInUseError(WarpwaveError):
    """The output folder holds other files or another job, or another process is writing it."""


class BadIndexError(WarpwaveError):
    """A folder is no index, is damaged, or has a format that this version cannot read."""


class UnfinishedIndexError(BadIndexError):
    """A folder's job was stopped; the same call goes on with it."""


class KernelNotFoundError(WarpwaveError, LookupError):
    """The index has no kernel of that name."""


class StorageError(WarpwaveError, OSError):
    """The system refused to read or write a file."""


class ClusterError(WarpwaveError):
    """Ray is not installed, no cluster is running, or the cluster could not do a piece of the job."""


class ToolError(WarpwaveError):
    """A compiler or a disassembler is not installed."""
