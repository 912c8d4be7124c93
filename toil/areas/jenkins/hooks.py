"""Overlay functions for Jenkins."""

import re
from urllib.parse import unquote

_JOB_PATH = re.compile(r"(?:^|/)job/([^/]+(?:/job/[^/]+)*)")


def parse_job_name(url: str) -> str | None:
    """Return the full name of the job in `url`, which is that of a job or a run."""
    match = _JOB_PATH.search(url)
    return "/".join(map(unquote, match[1].split("/")[::2])) if match else None


FUNCTIONS = {"parse_job_name": parse_job_name}
