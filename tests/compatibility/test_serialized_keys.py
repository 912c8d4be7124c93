"""The table of a built area's keys covers the registry's classes."""

import pytest

from toil.registry import model
from toil.registry.serialization import FIELDS_BY_KEY

ENTRY_CLASSES = [value for value in vars(model).values() if hasattr(value, "_field_defaults")]


@pytest.mark.parametrize("entry_class", ENTRY_CLASSES, ids=lambda value: value.__name__)
def test_every_field_has_one_serialized_key(entry_class):
    assert sorted(FIELDS_BY_KEY[entry_class].values()) == sorted(entry_class._fields)
