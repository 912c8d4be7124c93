"""Expands a request body that only wraps one object, such as `{data: {…}}`, into its fields."""

from collections.abc import Iterator

from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.targets import RequestTarget
from toil_generator.scaffold.vocabulary import to_singular
from toil_generator.text import split_words

_WRAPPER_NAMES = ("attributes", "body", "data", "input", "item", "params", "payload", "request")
# These fields can accompany a wrapper.
_METADATA_NAMES = ("included", "meta", "options")


def find_wrapper(entry: CatalogueEntry, targets: list[RequestTarget]) -> RequestTarget | None:
    """Return the one of `targets`, the top-level inputs of `entry`, that wraps the body."""
    fields = [
        target
        for target in targets
        if target.root == "body" and target.keys[0] not in _METADATA_NAMES
    ]
    if len(fields) != 1 or not _can_expand(entry, fields[0]):
        return None
    wrapper = fields[0]
    path_words = set(map(to_singular, split_words(entry.path)))
    name_words = split_words(wrapper.keys[0])
    is_resource_name = bool(name_words) and path_words.issuperset(name_words)
    is_wrapper = wrapper.required or is_resource_name or wrapper.keys[0].lower() in _WRAPPER_NAMES
    return wrapper if is_wrapper else None


def iter_wrapped_fields(
    entry: CatalogueEntry, wrapper: RequestTarget, is_required: bool
) -> Iterator[tuple[str, RequestTarget]]:
    """Yield the name and target of each field of `wrapper`, an object in the body of `entry`.

    No field is required unless `is_required` is true.
    """
    required_names = entry.types.flatten_schema(wrapper.schema).required if is_required else []
    for name, schema in entry.types.get_writable_fields(wrapper.schema).items():
        target = RequestTarget("body", (*wrapper.keys, name), schema, name in required_names)
        # JSON:API has a second wrapper: `{data: {type, attributes: {…}}}`.
        is_second_wrapper = target.keys == ("data", "attributes") and _can_expand(entry, target)
        if is_second_wrapper and entry.types.flatten_schema(schema).is_closed:
            yield from iter_wrapped_fields(entry, target, is_required)
        else:
            yield name, target


def _can_expand(entry: CatalogueEntry, target: RequestTarget) -> bool:
    """Return whether `target` is an object whose fields an overlay can name without ambiguity."""
    names = [*target.keys, *entry.types.get_writable_fields(target.schema)]
    return (
        entry.types.flatten_schema(target.schema).type == "object"
        and len(names) > len(target.keys)
        and all(name and "." not in name for name in names)
    )
