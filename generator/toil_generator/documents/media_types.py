"""Classifies and ranks the media types of requests and responses."""

from toil_generator.api.model import RequestBody

JSON = "application/json"
JSON_PATCH = "application/json-patch+json"
MERGE_PATCH = "application/merge-patch+json"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"

_TEXT_SUFFIXES = ("xml", "yaml", "ndjson", "jsonl", "diff", "patch", "graphql", "sql", "javascript")


def strip_parameters(media_type: str) -> str:
    """Return `media_type` in lower case, without parameters such as `; charset=utf-8`."""
    return media_type.partition(";")[0].strip().lower()


def is_json(media_type: str) -> bool:
    """Return whether `media_type` is JSON, or is a wildcard that includes JSON."""
    return media_type.endswith(("/json", "+json")) or media_type in ("*/*", "application/*")


def is_text(media_type: str) -> bool:
    """Return whether `media_type` is a text format, such as plain text, XML or YAML."""
    return media_type.startswith("text/") or (
        media_type.startswith("application/") and media_type.endswith(_TEXT_SUFFIXES)
    )


def get_preference_key(media_type: str) -> tuple[int, str]:
    """Return a sort key for `media_type`. Types whose schemas describe inputs best sort first."""
    conditions = [
        media_type == MERGE_PATCH,
        media_type == JSON,
        is_json(media_type) and media_type != JSON_PATCH,
        media_type == JSON_PATCH,
        media_type == MULTIPART,
        media_type == FORM,
        is_text(media_type),
        True,  # Any other type sorts last.
    ]
    return conditions.index(True), media_type


def accepts_files(body: RequestBody | None) -> bool:
    """Return whether a binary string in `body` is a file's content, which JSON cannot carry."""
    return body is not None and not all(map(is_json, body.media_types))
