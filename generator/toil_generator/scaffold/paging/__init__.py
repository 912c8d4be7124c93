"""Infers which operations of a document are lists, and how they are paged."""

from toil_generator.scaffold.paging.analysis import InferredList
from toil_generator.scaffold.paging.lists import (
    explain_missing_rule,
    infer_list,
    infer_lists,
)

__all__ = ["InferredList", "explain_missing_rule", "infer_list", "infer_lists"]
