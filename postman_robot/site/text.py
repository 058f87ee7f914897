"""Reading a user's text file within a size limit."""

from pathlib import Path

from postman_robot.site.errors import InputError


def read_text(path: Path, limit_mb: int) -> str:
    """Return the text of a UTF-8 file of at most `limit_mb` megabytes."""
    try:
        if path.stat().st_size > limit_mb * 1e6:
            raise InputError(path, f"the file is over the limit of {limit_mb} MB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(path, "this is not UTF-8 text; save it as UTF-8", line) from None
