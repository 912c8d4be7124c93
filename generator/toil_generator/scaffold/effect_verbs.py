"""English verbs, classified by whether an operation that is named after one changes data."""

import re
from functools import cache

from toil_generator.scaffold.vocabulary import DELETE_VERBS, READ_VERBS

SAFE_VERBS = READ_VERBS.union(
    """
    analyze autocomplete browse calculate check compare compute count describe determine diff
    discover display download enumerate estimate evaluate exists explain export filter has inspect
    is load look lookup obtain parse ping poll preview provide query render retrieve return search
    see simulate stream suggest validate view watch
    """.split()
)

# These are rarely nouns in a path.
_MUTATING_VERBS = DELETE_VERBS.union(
    """
    abandon abort accept acknowledge activate add adjust allocate append apply approve assign
    associate attach authenticate authorize ban bind buy cancel clean cleanup clear close configure
    confirm connect create deauthorize decline decrement demote deny deprovision detach disable
    disapprove discard disconnect dismiss edit eject enable enqueue enroll evict execute expire
    finalize finish flush forget generate halt impersonate increment initialize initiate insert
    install invalidate join kick kill launch leave login logoff logon logout migrate modify move
    mute notify overwrite pause pay populate promote provision publish put reboot redeem refresh
    register reject rename renew reorder replace reserve reset resize restart restore resume retry
    revert revoke rollback rotate save sell send set shutdown signin signout signup snooze start
    stop submit subscribe suspend swap synchronize terminate toggle update upsert wake withdraw
    write
    """.split()
)
# Verbs that are also nouns. The value is true if the word alone in a path is usually the verb.
NOUN_VERBS = dict.fromkeys(
    """
    block book build call capture change charge checkout claim comment commit deploy end exchange
    flag fork grant hold index issue link mark order patch post process purchase push rate record
    refund release reply request resolve review run scan schedule sign star store tag track upgrade
    verify vote
    """.split(),
    False,
) | dict.fromkeys(
    """
    archive clone complete copy duplicate follow hide import invite like lock merge open pin seal
    share sync transfer trigger upload
    """.split(),
    True,
)
# These mutating verbs also qualify nouns, as in `refresh-tokens`.
ATTRIBUTIVE_VERBS = frozenset(
    "connect install launch login pay refresh reset restore retry start stop update write".split()
)
# A verb after one of these words is a noun or a question, as in `last-update` or `can-delete`.
QUALIFIERS = frozenset("auto can current has is last latest next pending".split())
# A name that ends in one of these describes an action or its result, as `reset-status` does.
STATE_NOUNS = frozenset(
    """
    config count date details history info log logs meta metadata options policy preview progress
    result results settings state stats status summary time uri url
    """.split()
)
_VERB_SUFFIX_PATTERN = re.compile(r"[a-z]{3,}(?<!s)(ize|ify)")
_VERB_LIKE_NOUNS = frozenset("amplify design netlify remark shopify spotify".split())


@cache
def is_mutating_verb(word: str) -> bool:
    """Return whether `word` is a verb that changes data, such as `revoke`, `unpin` or `resend`."""
    if word in _MUTATING_VERBS:
        return True
    if word in NOUN_VERBS or word in SAFE_VERBS or word in _VERB_LIKE_NOUNS:
        return False
    if _VERB_SUFFIX_PATTERN.fullmatch(word):
        return True
    stems = (word.removeprefix(prefix) for prefix in ("de", "re", "un") if word.startswith(prefix))
    return any(stem in _MUTATING_VERBS or stem in NOUN_VERBS for stem in stems)


def list_verb_stems(word: str) -> list[str]:
    """Return the possible base forms of the verb `word`, such as `fetch` for `fetches`."""
    endings = (("s", ""), ("es", ""), ("ies", "y"))
    return [word, *(word.removesuffix(old) + new for old, new in endings if word.endswith(old))]
