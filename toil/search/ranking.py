"""Score commands and operations against a search query.

A cheap pass over the index selects candidates, and only those are scored in full. The constants
were tuned on the queries in tests/search/tuning.txt.
"""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass

from toil.registry.model import Command
from toil.search import vocabulary
from toil.search.documents import SearchDocument
from toil.search.query import SearchQuery
from toil.search.scope import SearchScope
from toil.search.stemming import stem_word

# The minimum number of commands, and of operations, that are scored in full.
MIN_CANDIDATE_COUNT = 80

_OPERATION_FACTOR = 0.85
_DEPRECATED_FACTOR = 0.7
_UNCONNECTED_FACTOR = 0.7
_SECONDARY_DEPLOYMENT_FACTOR = 0.9
_HEAD_NOUN_BONUS = 0.15
_EXACT_NAME_FACTOR = 3
_GENERIC_VERB_STEMS = frozenset(map(stem_word, vocabulary.GENERIC_READ_VERBS))

# For each query term: stem -> (weight, similarity of the stem to the term).
_TermWeights = list[dict[str, tuple[float, float]]]


@dataclass
class SearchMatch:
    """A scored document of `scope`, which contains the query terms at `term_indexes`.

    For a command, `operation_key` is empty. For an operation, `command` is None.
    """

    scope: SearchScope
    document_id: int
    command: Command | None
    operation_key: str
    score: float
    term_indexes: tuple[int, ...]


def rank_matches(
    query: SearchQuery, scopes: Sequence[SearchScope], limit: int
) -> list[SearchMatch]:
    """Return matches for `query` in `scopes`, best first, and enough to select `limit` from."""
    term_weights = _compute_term_weights(query, scopes)
    has_connections = any(scope.is_connected for scope in scopes)
    scope_factors = {
        scope: _UNCONNECTED_FACTOR if has_connections and scope.lacks_connection else 1
        for scope in scopes
    }
    max_count = max(MIN_CANDIDATE_COUNT, limit * 3)
    matches = []
    for scope, document_id in _select_candidates(query, term_weights, scope_factors, max_count):
        command = scope.index.get_command(document_id)
        relevance, term_indexes = _compute_relevance(
            query, term_weights, scope.index.get_document(document_id), is_command=bool(command)
        )
        matches.append(
            SearchMatch(
                scope,
                document_id,
                command,
                operation_key=scope.index.operation_keys[document_id],
                score=relevance * scope_factors[scope] * _compute_prior(scope, document_id),
                term_indexes=term_indexes,
            )
        )
    return sorted(matches, key=lambda match: -match.score)


def _compute_term_weights(query: SearchQuery, scopes: Sequence[SearchScope]) -> _TermWeights:
    corpus_size = sum(len(scope.index.operation_keys) for scope in scopes) + 2
    frequencies = {
        stem: sum(len(scope.index.get_postings(stem)) for scope in scopes)
        for term in query.terms
        for stem in term.forms
    }

    def compute_rarity(stem: str) -> float:
        # The range is narrow, because a query's rarest words are often the user's own identifiers.
        inverse_frequency = math.log(corpus_size / min(corpus_size, frequencies[stem] + 1))
        return (
            0.15 if stem in _GENERIC_VERB_STEMS else 0.4 + inverse_frequency / math.log(corpus_size)
        )

    return [
        {
            stem: (
                term.weight * similarity * min(compute_rarity(stem), compute_rarity(term.stem)),
                similarity,
            )
            for stem, similarity in term.forms.items()
            if frequencies[stem] or stem == term.stem
        }
        for term in query.terms
    ]


def _select_candidates(
    query: SearchQuery,
    term_weights: _TermWeights,
    scope_factors: dict[SearchScope, float],
    max_count: int,
) -> list[tuple[SearchScope, int]]:
    """Return the `max_count` commands and `max_count` operations that best cover `query`."""
    specific_terms = [forms for forms in term_weights if forms.keys() - _GENERIC_VERB_STEMS]
    scopes = list(scope_factors)
    commands, operations = [], []
    for scope_index, scope in enumerate(scopes):
        if not term_weights and len(scopes) == 1:
            # A query that is only an area's name lists that area's commands.
            totals = dict.fromkeys(scope.command_ids, 1.0)
        else:
            totals = _sum_term_weights(scope, specific_terms or term_weights, scope_factors[scope])
        for document_id, total in totals.items():
            score = total * query.effect_weights[scope.index.intents[document_id]]
            operation_key = scope.index.operation_keys[document_id]
            if document_id in scope.command_ids:
                commands.append((-score, scope_index, document_id))
            elif operation_key and scope.index.effects[document_id] in scope.effects:
                # Prefer short paths, which have fewer words that the query does not mention.
                operations.append((-score / (150 + len(operation_key)), scope_index, document_id))
    candidates = heapq.nsmallest(max_count, commands) + heapq.nsmallest(max_count, operations)
    return [(scopes[scope_index], document_id) for _, scope_index, document_id in candidates]


def _sum_term_weights(
    scope: SearchScope, term_weights: _TermWeights, factor: float
) -> dict[int, float]:
    """Return, by document id, the sum of the weight of each term's best form in the document."""
    totals: dict[int, float] = {}
    for forms in term_weights:
        # In increasing order, so that a higher weight overwrites a lower one.
        best_weights = {
            document_id: weight * factor
            for stem, (weight, _) in sorted(forms.items(), key=lambda item: item[1])
            for document_id in scope.index.get_postings(stem)
        }
        for document_id, weight in best_weights.items():
            totals[document_id] = totals.get(document_id, 0) + weight
    return totals


def _compute_relevance(
    query: SearchQuery, term_weights: _TermWeights, document: SearchDocument, *, is_command: bool
) -> tuple[float, tuple[int, ...]]:
    """Return the score of `document` for `query`, and the indexes of the terms that it contains.

    The score rises with the query terms that the document contains, and falls with the parts of the
    document's subject that the query does not mention.
    """
    if not term_weights:
        return 1, ()
    score = head_similarity = 0.0
    similarities: dict[str, float] = {}
    term_indexes = []
    for term_index, (term, forms) in enumerate(zip(query.terms, term_weights, strict=True)):
        matched_forms = [(stem, *forms[stem]) for stem in forms if stem in document.stem_weights]
        if matched_forms:
            score += max(weight * document.stem_weights[stem] for stem, weight, _ in matched_forms)
            term_indexes.append(term_index)
        for stem, _, similarity in matched_forms:
            similarities[stem] = max(similarity, similarities.get(stem, 0))
            if term.stem == query.head_stem and stem in document.resource_stems:
                head_similarity = max(head_similarity, similarity)
    subject_coverage = sum(
        weight * similarities.get(stem, 0) for stem, weight in document.subject_weights.items()
    ) / (sum(document.subject_weights.values()) or 1)
    # A command also has a summary and keywords, so its name matters less than an operation's path.
    min_factor = 0.62 if is_command else 0.42
    score *= min_factor + (1 - min_factor) * subject_coverage
    score *= 1 + _HEAD_NOUN_BONUS * head_similarity
    score *= query.effect_weights[document.intent]
    if document.intent == "read" and query.expects_list and not document.returns_list:
        score *= 0.85
    if (
        document.intent == "read"
        and is_command
        and document.returns_list
        and not query.expects_list
    ):
        score *= 0.96
    if document.exact_names & query.raw_tokens:
        score *= _EXACT_NAME_FACTOR
    return score, tuple(term_indexes)


def _compute_prior(scope: SearchScope, document_id: int) -> float:
    """Return the factor of a document's score that does not depend on the query."""
    index = scope.index
    # Break ties in favor of the area with the larger API, and then of the shorter path.
    prior = 1 + len(index.operation_keys) / 1e6
    if index.get_command(document_id):
        return prior
    if index.operation_keys[document_id] not in index.keys_by_deployment[index.deployments[0]]:
        prior *= _SECONDARY_DEPLOYMENT_FACTOR
    prior -= len(index.operation_keys[document_id]) / 1e4
    is_deprecated = index.get_operation(document_id).deprecated
    return prior * _OPERATION_FACTOR * (_DEPRECATED_FACTOR if is_deprecated else 1)
