"""Parses path templates, including the non-standard syntax that vendors use in them."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl

from toil_generator.api.model import PATH_PARAMETER_PATTERN

# `(/{id})` or `(.:format)`, as in Rails routes.
_OPTIONAL_PART_PATTERN = re.compile(r"(?<!\\)\(([^()]*/[^()]*|\.:format)\)")
# `{?page,size}`, as in RFC 6570.
_QUERY_TEMPLATE_PATTERN = re.compile(r"\{[?&][^{}]*\}")
# A parameter in braces. The groups are its prefix, its name and its suffix.
_DECORATED_PARAMETER_PATTERN = re.compile(r"\{([+*]*)([^{}=:*+]+)((?:[^{}]|\{[^{}]*\})*)\}")


@dataclass(frozen=True)
class PathTemplate:
    """A `path` whose parameters all have the form `{name}`.

    `variant` is the query string or fragment that followed the path, and `fixed_query` contains
    its constant parameters. `multi_segment_names` names the parameters that may contain slashes.
    """

    path: str
    variant: str
    multi_segment_names: set[str]
    fixed_query: dict[str, str]

    @property
    def parameter_names(self) -> list[str]:
        """The distinct names of the path parameters, in order."""
        return list(dict.fromkeys(PATH_PARAMETER_PATTERN.findall(self.path)))


def parse_path_template(raw_path: str, declared_names: set[str]) -> PathTemplate:
    """Parse `raw_path`, for which the document declares the path parameters `declared_names`."""
    multi_segment_names = set()

    def normalize_braced_parameter(match: re.Match[str]) -> str:
        prefix, name, suffix = match.groups()
        name = match[0][1:-1] if match[0][1:-1] in declared_names else name.strip()
        # `{+name}`, `{name*}`, `{name=shelves/*}` and `{name:.+}` all span several segments.
        if prefix or suffix in ("*", "+") or re.search(r"/|\*\*|\.[*+]", suffix):
            multi_segment_names.add(name)
        return f"{{{name}}}"

    def normalize_prefixed_parameter(match: re.Match[str]) -> str:
        prefix, name = match.groups()  # `:name`, or `*name` for several segments.
        if name not in declared_names:
            return match[0]
        if prefix == "*":
            multi_segment_names.add(name)
        return f"{{{name}}}"

    path = _QUERY_TEMPLATE_PATTERN.sub("", raw_path.strip())
    path = _DECORATED_PARAMETER_PATTERN.sub(normalize_braced_parameter, path)
    path = re.sub(r"(?<=/)([*:])(\w+)", normalize_prefixed_parameter, path)
    path = _OPTIONAL_PART_PATTERN.sub(lambda match: match[1] if "{" in match[1] else "", path)
    path = re.sub(r"\\([()])", r"\1", path)
    path, *remainder = re.split(r"(?=[?#])", path, maxsplit=1)
    variant = "".join(remainder)
    query_string = variant[1:].partition("#")[0] if variant.startswith("?") else ""
    fixed_query = {
        name: value
        for name, value in parse_qsl(query_string, keep_blank_values=True)
        if "{" not in name + value
    }
    return PathTemplate("/" + path.lstrip("/"), variant, multi_segment_names, fixed_query)
