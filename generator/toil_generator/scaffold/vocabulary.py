"""English verbs and plural forms, for interpreting the names in API documents."""

import re

from toil_generator.api.model import ApiOperation
from toil_generator.text import split_words

DELETE_VERBS = frozenset(
    "delete destroy drop erase expunge prune purge remove truncate wipe".split()
)
READ_VERBS = frozenset("get list read fetch find retrieve show".split())
CREATE_VERBS = frozenset("add create insert new post".split())
UPDATE_VERBS = frozenset("change edit modify patch put replace save set update".split())

# A last path segment that starts with one of these words is an action, not a resource.
ACTION_VERBS = DELETE_VERBS | frozenset(
    """
    abort accept acknowledge activate add analyze apply approve archive assign attach authenticate
    authorize autocomplete calculate cancel change check clear clone close compare complete confirm
    convert copy count create deactivate decline deny deploy describe detach disable disconnect
    dismiss download duplicate edit enable evaluate execute exists expire export fetch find finish
    flush follow generate get import ingest install invalidate invite join leave list lock login
    logout lookup mark merge migrate modify move mute notify parse pause ping preview promote
    publish put query reactivate rebase rebuild redeliver refresh register reindex reject reload
    rename render renew reopen reorder replace rerequest rerun resend reset resolve restart restore
    resume retry revert revoke rollback rotate run save search send set show simulate snooze start
    stop submit subscribe suspend swap sync test toggle transfer trigger unarchive unassign unblock
    unfollow uninstall unlink unlock unmute unpublish unregister unshare unsubscribe update upgrade
    upload upsert validate verify
    """.split()
)

_PROCEDURE_SUFFIX_PATTERN = re.compile(r"(?:/[A-Za-z][\w.]*\.|(?<!/):)([A-Za-z]\w*)$")
_FILE_EXTENSION_PATTERN = re.compile(
    r"\.(as[mph]x?|atom|csv|diff|do|gz|html?|ics|js|md|patch|pdf|php|png|rss|svg|txt|xml|ya?ml|zip)$"
)

ALL_VERBS = ACTION_VERBS | READ_VERBS | CREATE_VERBS | UPDATE_VERBS

_SINGULAR_WORDS = frozenset(
    """
    acs adfs aks always atlas aws axis bias canvas chaos cms contains cors cosmos css cvss davis
    ddos devops dns does ebs ecs efs eks exists fips gas gcs gis gps has hdfs hls https iaas iis ios
    its jenkins jwks kerberos kms kubernetes kudos lens lfs macos mms mtls nas nats news nfs nps ops
    paas pos postgres qos rds redis saas ses sms sns sqs sts succeeds this tls tos tts vcs was whois
    windows
    """.split()
)
# These are suffixes, because words are often concatenated, as in `timeseries`.
_SINGULAR_SUFFIXES = tuple("ss us sis sys alias analytics series species".split())
_IRREGULAR_PLURALS = {
    "analyses": "analysis",
    "caches": "cache",
    "children": "child",
    "cookies": "cookie",
    "cpus": "cpu",
    "gpus": "gpu",
    "indices": "index",
    "matrices": "matrix",
    "menus": "menu",
    "movies": "movie",
    "people": "person",
    "quizzes": "quiz",
    "shelves": "shelf",
    "skus": "sku",
    "vertices": "vertex",
}


def to_singular(word: str) -> str:
    """Return the singular form of the lower-case `word`."""
    for plural, singular in _IRREGULAR_PLURALS.items():
        if word.endswith(plural):
            return word.removesuffix(plural) + singular
    has_digit = not word.isalpha()  # As in `k8s`.
    if len(word) < 3 or has_digit or word in _SINGULAR_WORDS or word.endswith(_SINGULAR_SUFFIXES):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if re.search(r"(ss|x|ch|sh|atus|lias|^bus|bonus|campus|virus|canvas|hero)es$", word):
        return word[:-2]
    return word.removesuffix("s")


def is_plural(words: tuple[str, ...]) -> bool:
    """Return whether the last of `words` is a plural."""
    return bool(words) and to_singular(words[-1]) != words[-1]


def get_procedure_name(operation: ApiOperation) -> tuple[str, ...]:
    """Return the procedure in the query or fragment of `operation`, as in `/?Action=DeleteBoat`."""
    variant = operation.variant
    words = split_words(re.split(r"[=.]", variant)[-1])
    if "=" not in variant:  # As in `/boats/{id}#remove_flag`.
        return words if variant.startswith("#") and ALL_VERBS.intersection(words[:1]) else ()
    is_procedure = "{" not in variant and (len(words) > 1 or ACTION_VERBS.intersection(words))
    return words if is_procedure else ()


def split_procedure_suffix(path: str) -> tuple[str, ...]:
    """Return the procedure that ends `path`, as in `/chat.postMessage` or `/boats/{id}:archive`."""
    match = _PROCEDURE_SUFFIX_PATTERN.search(path)
    return split_words(match[1]) if match and not _FILE_EXTENSION_PATTERN.search(path) else ()


def extract_documented_verbs(operation: ApiOperation) -> list[str]:
    """Return the first verb in the id of `operation`, and the verb that starts its summary."""
    # An id such as `postApiV4Projects` starts with the HTTP method, which adds no information.
    id_words = [word for word in split_words(operation.id) if word != operation.method.lower()]
    id_verb = next((word for word in id_words if word in ALL_VERBS), "")
    first_word = next(iter(split_words(operation.summary[:40])), "")
    stems = (first_word, first_word[:-1], first_word[:-2])  # For `Deletes` and `Fetches`.
    summary_verb = next((stem for stem in stems if stem in ALL_VERBS), "")
    return [verb for verb in (id_verb, summary_verb) if verb]
