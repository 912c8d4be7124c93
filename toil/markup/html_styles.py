"""Distinguishes meaningful styles from those that editors add to all pasted text."""

import re

from toil.markup.xhtml import Element

_DEFAULT_KEYWORDS = "inherit|initial|unset|revert|normal|none|auto"
_DEFAULT_COLORS = (
    r"black|windowtext|currentcolor|#000|#000000|rgba?\(0,0,0(?:,[\d.]+)?\)|var\(.*\)"
    rf"|{_DEFAULT_KEYWORDS}"
)
_DEFAULT_BACKGROUNDS = (
    r"white|window|transparent|#fff|#ffffff|rgba?\(255,255,255(?:,[\d.]+)?\)|rgba\(.*,0\)"
    rf"|var\(.*\)|{_DEFAULT_KEYWORDS}"
)
# For each property that can carry meaning, the values that do.
_SIGNIFICANT_VALUES = {
    "color": rf"(?!(?:{_DEFAULT_COLORS})$).+",
    "background": rf"(?!(?:{_DEFAULT_BACKGROUNDS})$).+",
    "background-color": rf"(?!(?:{_DEFAULT_BACKGROUNDS})$).+",
    "display": "none",
    "font-style": "italic|oblique",
    "font-weight": "bold|bolder|[6-9]00",
    "text-align": "center|right",
    "text-decoration": ".*(?:underline|line-through).*",
    "text-decoration-line": ".*(?:underline|line-through).*",
    "vertical-align": "sub|super",
}
_PROPERTIES_BY_ATTRIBUTE = {"color": "color", "bgcolor": "background-color", "align": "text-align"}


def get_significant_styles(element: Element) -> dict[str, str]:
    """Return the CSS declarations of `element` that change what its text means to a reader."""
    attrs = element.attrs
    if not attrs:
        return {}
    declarations = {
        css_property: attrs[name]
        for name, css_property in _PROPERTIES_BY_ATTRIBUTE.items()
        if name in attrs
    }
    for declaration in attrs.get("style", "").split(";"):
        name, _, value = declaration.partition(":")
        declarations[name.strip().lower()] = value
    values = {
        name: "".join(value.lower().split()).removesuffix("!important")
        for name, value in declarations.items()
        if name in _SIGNIFICANT_VALUES
    }
    return {
        name: value
        for name, value in values.items()
        if re.fullmatch(_SIGNIFICANT_VALUES[name], value)
    }


def format_styles(styles: dict[str, str]) -> str:
    """Return `styles` as CSS declarations."""
    return ";".join(f"{name}:{value}" for name, value in styles.items())
