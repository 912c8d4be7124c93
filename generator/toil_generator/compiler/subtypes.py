"""Compiles the checks that a request body's fields belong to the subtype that it selects."""

import json
import re

from toil.registry.model import Precondition
from toil_generator.api.unions import collect_subtype_fields, find_object_union, list_field_tags
from toil_generator.compiler.steps import StepBuilder


def build_subtype_preconditions(builder: StepBuilder) -> list[Precondition]:
    """Return a precondition for each input in `builder` that sets a field of only some subtypes.

    A server would ignore that field in another subtype, and report success.
    """
    types, body = builder.variant.entry.types, builder.variant.entry.operation.body
    union = find_object_union(types, body.schema) if body else None
    if body is None or union is None:
        return []
    input_names = {
        bound.target.keys[0]: bound.binding.input
        for bound in builder.bindings
        if bound.target.root == "body" and len(bound.target.keys) == 1 and bound.binding.input
        if not (bound.binding.expression or bound.binding.values)
    }
    if union.discriminator not in input_names:
        return []
    tag_input = input_names[union.discriminator]
    preconditions = []
    for field_name in collect_subtype_fields(types, body.schema):
        if input_name := input_names.get(field_name):
            tags = list_field_tags(union, field_name)
            # A value that the document does not list is left for the server to judge.
            other_tags = [tag for part in union.subtypes for tag in part.tags if tag not in tags]
            literal = json.dumps(other_tags).replace("`", "\\u0060")
            tag_list = re.sub(r"[{}]", "", " or ".join(map(str, tags)))
            preconditions.append(
                Precondition(
                    f'"{input_name}" != `null` && contains(`{literal}`, "{tag_input}")',
                    f"{input_name} requires {tag_input} {tag_list}, not {{{tag_input}}}.",
                    f"Omit {input_name}, or change {tag_input}.",
                )
            )
    return preconditions
