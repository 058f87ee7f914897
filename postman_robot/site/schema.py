"""Validators that turn a document's text into values, with messages a user can act on."""

import difflib
import math
from collections.abc import Callable, Iterable
from typing import Any

import voluptuous as vol

Validator = Callable[[Any], Any]


def unknown(what: str, name: str, valid: Iterable[str]) -> str:
    """Word the refusal of `name`, with the nearest valid name or else all of them."""
    names = list(valid)
    if close := difflib.get_close_matches(name, names, 1):
        return f"unknown {what} '{name}'; did you mean '{close[0]}'?"
    more = f" and {len(names) - 20} more" if len(names) > 20 else ""
    return f"unknown {what} '{name}'; valid: {', '.join(names[:20])}{more}"


def keys(required: dict[str, Any], optional: dict[str, Any] | None = None) -> Validator:
    """A mapping with fixed keys, in any letter case."""
    fields = required | (optional or {})
    schema = vol.Schema(fields)

    def validate(section: Any) -> dict[str, Any]:
        if not isinstance(section, dict):
            raise vol.Invalid(f"expected a mapping with the keys {', '.join(fields)}")
        folded: dict[str, Any] = {}
        for key, value in section.items():
            if key.lower() not in fields:
                raise vol.Invalid(unknown("key", key, fields), [key])
            if key.lower() in folded:
                raise vol.Invalid("this key is repeated", [key])
            folded[key.lower()] = value
        if missing := [key for key in required if key not in folded]:
            raise vol.Invalid(f"'{missing[0]}' is missing")
        return dict(schema(folded))

    return validate


def number(low: float = -1e9, high: float = 1e9, whole: bool = False) -> Validator:
    """A number from `low` to `high`."""

    def validate(value: Any) -> float:
        try:
            parsed = float(value.replace("\N{MINUS SIGN}", "-"))
        except (AttributeError, ValueError):
            parsed = math.nan
        if not low <= parsed <= high or (whole and not parsed.is_integer()):
            kind = "a whole number" if whole else "a number"
            raise vol.Invalid(f"expected {kind} from {low:g} to {high:g}, not {value!r:.40}")
        return int(parsed) if whole else parsed

    return validate


def numbers(*forms: tuple[str, ...]) -> Validator:
    """A list of numbers in one of `forms`, such as ("x", "y")."""

    def validate(value: Any) -> tuple[float, ...]:
        if not isinstance(value, list) or len(value) not in map(len, forms):
            raise vol.Invalid("expected " + " or ".join(f"[{', '.join(f)}]" for f in forms))
        return tuple(map(number(), value))

    return validate


def text(value: Any) -> str:
    """Text that is not empty."""
    if not isinstance(value, str) or not value:
        raise vol.Invalid("expected text")
    return value


def choice(*names: str) -> Validator:
    """One of `names`, in any letter case."""

    def validate(value: Any) -> str:
        if text(value).lower() not in names:
            raise vol.Invalid(unknown("value", value, names))
        return str(value.lower())

    return validate


def flag(value: Any) -> bool:
    """Yes or no."""
    yes, no = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
    return choice(*yes, *no)(value) in yes


def version(newest: int) -> Validator:
    """The format version of a file, which this release must know."""

    def validate(value: Any) -> int:
        if (found := number(1, whole=True)(value)) > newest:
            raise vol.Invalid(f"this release reads up to version {newest}; upgrade postman_robot")
        return int(found)

    return validate
