"""Finds the stack traces of a Sentry event, which SDKs put in three different entries."""

from typing import Any

Json = dict[str, Any]


def extract_exceptions(entries: list[Json]) -> list[Json]:
    """Return the exceptions in `entries`, each with a `stacktrace`, or else the event's stacks."""
    data_by_type = {entry.get("type"): entry.get("data") or {} for entry in entries if entry}
    exceptions, threads = (
        [value for value in data_by_type.get(entry_type, {}).get("values") or [] if value]
        for entry_type in ("exception", "threads")
    )
    active_threads = [
        thread for thread in threads if thread.get("crashed") or thread.get("current")
    ]
    event_stack = data_by_type.get("stacktrace")
    if not exceptions:
        return active_threads or ([{"stacktrace": event_stack}] if event_stack else threads)

    # A thread's id is an integer or a string, and an SDK can use both for one thread.
    stacks_by_thread_id = {str(thread.get("id")): thread.get("stacktrace") for thread in threads}
    crashed_stack = next(
        (thread.get("stacktrace") for thread in threads if thread.get("crashed")), event_stack
    )

    def find_stack(exception: Json) -> Json | None:
        if (exception.get("stacktrace") or {}).get("frames"):
            return dict(exception["stacktrace"])
        if exception.get("threadId") is not None:
            return stacks_by_thread_id.get(str(exception["threadId"]))
        # The last exception is the one that was raised, and the others are its causes.
        return crashed_stack if exception is exceptions[-1] else None

    return [exception | {"stacktrace": find_stack(exception)} for exception in exceptions]


FUNCTIONS = {"extract_exceptions": extract_exceptions}
