"""Policy files: a NumPy .npz of arrays with one JSON entry, and never a pickle."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from postman_robot.learning.atomic import atomic_write

VERSION, MAX_MEGABYTES = 1, 200
_HEADER = "postman_robot"


class PolicyError(ValueError):
    """One line that names a policy file and why it cannot be used."""

    def __init__(self, path: str | Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")


@dataclass(frozen=True)
class PolicyFile:
    """What a policy file holds."""

    path: Path
    kind: str
    arrays: dict[str, NDArray[Any]]
    metadata: dict[str, Any]


def save_policy(
    path: str | Path, kind: str, arrays: Mapping[str, NDArray[Any]], metadata: Mapping[str, Any]
) -> None:
    """Write a policy atomically. `metadata` must be JSON."""
    header = json.dumps({"version": VERSION, "kind": kind, "metadata": dict(metadata)})
    entries: dict[str, Any] = {**arrays, _HEADER: np.frombuffer(header.encode(), np.uint8)}
    with atomic_write(path) as file:
        np.savez_compressed(file, **entries)


def load_policy(path: str | Path, kind: str) -> PolicyFile:
    """Read a policy, which must be of `kind`."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        if size > MAX_MEGABYTES * 1e6:
            raise MemoryError
        with np.load(path, allow_pickle=False) as entries:
            arrays = {name: np.asarray(entries[name]) for name in entries}
        header = json.loads(arrays.pop(_HEADER).tobytes())
        version, found, metadata = int(header["version"]), header["kind"], dict(header["metadata"])
    except MemoryError:
        raise PolicyError(path, f"the policy is over the limit of {MAX_MEGABYTES} MB") from None
    except OSError as error:
        raise PolicyError(path, error.strerror or str(error)) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        RuntimeError,
        TypeError,
        ValueError,
    ):
        raise PolicyError(path, "this is not a policy file, or it is damaged") from None
    if version > VERSION:
        raise PolicyError(path, f"format version {version} needs a newer postman_robot")
    if found != kind:
        raise PolicyError(path, f"this is a {found} policy, not a {kind} policy")
    if any(array.dtype.kind == "f" and np.isnan(array).any() for array in arrays.values()):
        raise PolicyError(path, "the policy holds NaN; train it again")
    return PolicyFile(Path(path), kind, arrays, metadata)
