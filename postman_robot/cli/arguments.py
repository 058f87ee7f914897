"""Types for command-line options."""

import argparse
from collections.abc import Callable


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """Return the type of an option that takes a whole number within limits."""

    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a whole number from {least:,} to {most:,}")
        return int(text)

    return parse


seed = whole_number(0, 2**32 - 1)
