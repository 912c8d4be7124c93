"""The commit statuses of a merge request's latest commit."""

import re
from typing import Any

from toil.extension import Call, Inputs
from toil_generated.gitlab import pr

_TRIAL_MERGE_REF = re.compile(r"refs/merge-requests/\d+/(merge|train)")


def list_checks(call: Call, inputs: Inputs) -> list[Any]:
    """Return the statuses of the merge request `number`, or its pipeline if that has no jobs."""
    merge_request = pr.get_api_v4_projects_id_merge_requests_merge_request_iid(
        call.client, inputs["repo"], inputs["number"]
    )
    pipeline = _get_current_pipeline(merge_request)
    # The pipeline may run on a trial merge, or in the fork.
    statuses = list(
        pr.get_api_v4_projects_id_repository_commits_sha_statuses(
            call.client,
            pipeline.get("project_id") or inputs["repo"],
            pipeline.get("sha") or merge_request["sha"],
            pipeline_id=pipeline.get("id"),
        )
    )
    if statuses or not pipeline:
        return statuses
    # A pipeline whose YAML is invalid fails with no jobs.
    check = {"name": "pipeline", "status": pipeline.get("status"), "pipeline_id": pipeline["id"]}
    return [check | {"target_url": pipeline.get("web_url")}]


def _get_current_pipeline(merge_request: Any) -> Any:
    """Return the pipeline of the latest commit of `merge_request`, or an empty dict.

    If the latest commit has no pipeline, `head_pipeline` is that of an earlier commit.
    """
    pipeline = merge_request.get("head_pipeline") or {}
    is_on_source_commit = pipeline.get("ref") and not _TRIAL_MERGE_REF.fullmatch(pipeline["ref"])
    return {} if is_on_source_commit and pipeline["sha"] != merge_request["sha"] else pipeline
