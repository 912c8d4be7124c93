"""The handler for `issue link` between two issues."""

from toil.areas.jira.api import JiraApi, Json
from toil.areas.jira.name_matching import build_match_error, is_name_match
from toil.extension import Call, Inputs, InvalidInputError, format_input_name


def link_issues(call: Call, inputs: Inputs) -> Json:
    """Link two issues so that `key`, `type` and `to` in `inputs` read as a sentence."""
    if not inputs.get("type") or not inputs.get("to"):
        fix = "Pass both, so that they read as a sentence: PAY-1 blocks PAY-2."
        raise InvalidInputError(
            f"A link needs {format_input_name('type')} and {format_input_name('to')}.", fix
        )
    jira, key, other_key = JiraApi(call), inputs["key"], inputs["to"]
    link_types = jira.get_link_types().get("issueLinkTypes") or []
    link_type, direction = _select_link_type(link_types, inputs["type"])
    # Despite its name, the inward issue is the subject of the outward description, as in "blocks".
    inward_key, outward_key = (key, other_key) if direction == "outward" else (other_key, key)
    jira.link_issues(link_type["name"], inward_key, outward_key)
    return {"key": key, "type": link_type[direction], "to": other_key}


def _select_link_type(link_types: list[Json], phrase: str) -> tuple[Json, str]:
    """Return the link type that `phrase` matches, and the direction: "inward" or "outward"."""
    matches = [
        link_type
        for link_type in link_types
        if is_name_match(phrase, link_type.get("outward"), link_type.get("inward"))
    ]
    if len(matches) != 1:
        name_matches = [
            link_type for link_type in link_types if is_name_match(phrase, link_type.get("name"))
        ]
        common_matches = [link_type for link_type in matches if link_type in name_matches]
        matches = common_matches or name_matches or matches
    if len(matches) != 1:
        phrases = dict.fromkeys(
            link_type[direction] for link_type in link_types for direction in ("outward", "inward")
        )
        names = [link_type["name"] for link_type in matches]
        raise build_match_error("link type", phrase, len(matches), names or phrases)
    is_inward = is_name_match(phrase, matches[0].get("inward"))
    is_outward = is_name_match(phrase, matches[0].get("outward"))
    return matches[0], "inward" if is_inward and not is_outward else "outward"
