"""YAML read as text with line numbers, so that the schema alone decides what a value means.

YAML's own guesses would turn room 2.10 into 2.1, an office named NO into False and 5e-2 into text,
and would keep only the last of two equal keys.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import voluptuous as vol
import yaml

from postman_robot.site.errors import InputError
from postman_robot.site.text import read_text

MAX_MEGABYTES, MAX_VALUES, MAX_DEPTH = 20, 2_000_000, 20


class Section(dict[str, Any]):
    """A mapping that knows the line of each key."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[str, int] = {}


class Document:
    """A YAML file whose top level is a mapping."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0
        text = read_text(path, MAX_MEGABYTES).replace("\N{NO-BREAK SPACE}", " ")
        try:
            events = yaml.parse(text, yaml.CBaseLoader)
            tops = [self._build(e, events, 0) for e in events if isinstance(e, yaml.NodeEvent)]
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            typed = "".join(text.split("\n")[line - 1 : line])
            cause = f"bad YAML at {typed.strip()[:40]!r}: {error.problem}"
            cause = "YAML needs spaces here, not tabs" if "\t" in typed else cause
            raise InputError(path, cause, line) from None
        except yaml.YAMLError as error:
            raise InputError(path, f"bad YAML: {error}") from None
        tops = [top for top in tops if top != ""]
        if len(tops) != 1 or not isinstance(tops[0], Section):
            raise InputError(path, "expected one YAML document of 'key: value' lines")
        self._top: Section = tops[0]

    def checked(self, schema: Any) -> dict[str, Any]:
        """Return the values as `schema` converts them."""
        try:
            return dict(vol.Schema(schema)(self._top))
        except vol.Invalid as error:
            raise self.error([str(key) for key in error.path], error.msg) from None

    def error(self, keys: Sequence[str], cause: str) -> InputError:
        """Make the error for the value that `keys` lead to."""
        line, section = None, self._top
        for key in keys:
            if isinstance(section, Section):
                matches = [k for k in (key, *section) if k in section and k.lower() == key.lower()]
                if not matches:
                    break
                line, section = section.lines[matches[0]], section[matches[0]]
        return InputError(self.path, f"{'.'.join(keys)}: {cause}" if keys else cause, line)

    def _build(self, event: Any, events: Iterator[Any], depth: int) -> Any:
        before = self._values
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._refusal(event, f"*{event.anchor} has no anchor above it")
            value, size = self._anchors[event.anchor]
            self._values += size
        elif isinstance(event, yaml.ScalarEvent):
            value = event.value.strip()
        elif depth > MAX_DEPTH:
            raise self._refusal(event, f"nested past the limit of {MAX_DEPTH} levels")
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._build(item, events, depth + 1) for item in _children(events)]
        else:
            value = self._section(events, depth + 1)
        self._values += 1
        if self._values > MAX_VALUES:
            raise self._refusal(event, f"over the limit of {MAX_VALUES:,} values, aliases counted")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _section(self, events: Iterator[Any], depth: int) -> Section:
        section, merged = Section(), []
        for event in _children(events):
            key, value = self._build(event, events, depth), self._build(next(events), events, depth)
            if not isinstance(key, str):
                raise self._refusal(event, "a key must be plain text")
            if key == "<<":
                merged += value if isinstance(value, list) else [value]
                if not all(isinstance(other, Section) for other in merged):
                    raise self._refusal(event, "<< merges mappings only")
            elif key in section:
                raise self._refusal(event, f"'{key}' is already on line {section.lines[key]}")
            else:
                section[key], section.lines[key] = value, event.start_mark.line + 1
        for other in merged:
            for key in [key for key in other if key not in section]:
                section[key], section.lines[key] = other[key], other.lines[key]
        return section

    def _refusal(self, event: Any, cause: str) -> InputError:
        return InputError(self.path, cause, event.start_mark.line + 1)


def _children(events: Iterator[Any]) -> Iterator[Any]:
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        yield event
