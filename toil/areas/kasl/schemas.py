"""The schema version from which kasl stores or computes each feature."""

MIN_SUPPORTED = 18
# Before this version, the inbox's tables and a task's issue key are named after Jira.
GENERIC_INBOX = 19
CHAIN_TAGS = 20
# Up to this version, toil retains three differences from kasl that docs/kasl.md lists.
MAX_LEGACY = 21
IMPORTS = 22
OPEN_PAUSES = 23
WEEK_DETAILS = 24
MANUAL_PAUSES = 26
CALENDAR = 27
DAY_NOTES = 28
INCOMPLETE_BY_LATEST_ROW = 28
DAY_BOUNDS = 31
TASK_TIMES = 32
MAX_SUPPORTED = 32
