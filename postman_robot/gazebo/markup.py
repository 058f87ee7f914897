"""SDF and URDF as element trees, so that users' text is always escaped."""

from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

Colour = tuple[float, float, float, float]


def tag(
    kind: str, /, *children: Element | str | float | tuple[float, ...], **named: Any
) -> Element:
    """Make an element. A child that is not an element is its text; `named` are attributes."""
    element = Element(kind, {key: _text(value) for key, value in named.items()})
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        else:
            element.text = _text(child)
    return element


def fields(**values: Any) -> list[Element]:
    """Make an element for each keyword: `<keyword>value</keyword>`."""
    return [tag(key, value) for key, value in values.items()]


def system(name: str, *children: Element) -> Element:
    """Load one of Gazebo's stock systems, such as `diff-drive`."""
    class_name = f"gz::sim::systems::{name.title().replace('-', '')}"
    return tag("plugin", *children, filename=f"gz-sim-{name}-system", name=class_name)


def shape(kind: str, **sizes: Any) -> Element:
    """Make an SDF geometry."""
    return tag("geometry", tag(kind, *fields(**sizes)))


def visual(name: str, geometry: Element, colour: Colour, *more: Element) -> Element:
    """Make an SDF visual of one colour."""
    material = tag("material", *fields(ambient=colour, diffuse=colour))
    return tag("visual", geometry, material, *more, name=name)


def document(root: Element) -> str:
    """Return the text of a whole file."""
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_text, value))
    return f"{value:.9g}" if isinstance(value, float) else str(value)
