"""The graph's options as command-line options."""

import argparse
import dataclasses
from collections.abc import Collection
from typing import Any

from postman_robot.nodes.options import Options


def add_graph_options(
    parser: argparse.ArgumentParser, only: Collection[str] = (), **defaults: Any
) -> None:
    """Add the options named in `only`, or all of them."""
    for field in dataclasses.fields(Options):
        if only and field.name not in only:
            continue
        flag, default = f"--{field.name.replace('_', '-')}", defaults.get(field.name, field.default)
        details: dict[str, Any] = {"help": field.metadata["about"], "default": default}
        if isinstance(default, bool):
            details["action"] = argparse.BooleanOptionalAction
        else:
            details["type"] = type(default)
            details["choices"] = list(filter(None, field.metadata["choices"])) or None
        parser.add_argument(flag, **details)


def graph_options(args: argparse.Namespace) -> Options:
    """Gather the options that were added."""
    return Options(**{k: v for k, v in vars(args).items() if k in Options.__dataclass_fields__})
