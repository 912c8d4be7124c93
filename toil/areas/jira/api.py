"""One interface to the generated clients for Jira Cloud and Data Center."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar

from toil.extension import Call, Rows
from toil_generated.jira.cloud import issue as cloud
from toil_generated.jira.server import issue as server

Json = Mapping[str, Any]
TextFormat = Literal["adf", "wiki"]
OnCloud = TypeVar("OnCloud")
OnServer = TypeVar("OnServer")

# Jira's maximum page size for a user search. A name is matched against only that page.
_MAX_USER_COUNT = 1000


class JiraApi:
    """Sends each request with the typed function for the deployment of `call`.

    `text_format` is the deployment's rich-text format, and `user_id_key` is the JSON key that
    identifies a user.
    """

    def __init__(self, call: Call) -> None:
        self.client = call.client
        self.warn = call.warn
        self.is_cloud = call.connection.deployment == "cloud"
        self.text_format: TextFormat = "adf" if self.is_cloud else "wiki"
        self.user_id_key = "accountId" if self.is_cloud else "name"

    def select_variant(self, on_cloud: OnCloud, on_server: OnServer) -> OnCloud | OnServer:
        """Return `on_cloud` or `on_server`. A call of the result is type-checked against both."""
        return on_cloud if self.is_cloud else on_server

    def get_issue(self, key: str, fields: Iterable[str], expand: str | None = None) -> Json:
        """Return the issue `key` with the field ids in `fields` and the expansions in `expand`."""
        if self.is_cloud:
            return cloud.get_issue(self.client, key, fields=[",".join(fields)], expand=expand)
        return server.get_issue(self.client, key, fields=",".join(fields), expand=expand)

    def search_issues(self, jql: str, fields: list[str], expand: str | None = None) -> Rows[Any]:
        """Return the issues that match `jql`. `fields` and `expand` are as for `get_issue`."""
        body: Any = {"jql": jql, "fields": fields}
        if expand:
            body["expand"] = self.select_variant(expand, [expand])
        return self.select_variant(cloud.search, server.search)(self.client, body=body)

    def list_board_issues(
        self,
        board_id: int,
        jql: str | None,
        fields: list[str],
        expand: str | None,
        *,
        backlog: bool,
    ) -> Rows[Any]:
        """Return the issues of board `board_id` that match `jql`.

        `backlog` restricts them to the backlog. `fields` and `expand` are as for `get_issue`.
        """
        from toil_generated.jira.cloud import board as cloud
        from toil_generated.jira.server import board as server

        list_issues = (
            self.select_variant(cloud.backlog, server.backlog)
            if backlog
            else self.select_variant(cloud.issues, server.issues)
        )
        return list_issues(self.client, board_id, jql=jql, fields=",".join(fields), expand=expand)

    def list_sprint_issues(
        self, sprint_id: int, jql: str | None, fields: list[str], expand: str | None
    ) -> Rows[Any]:
        """Return the issues of sprint `sprint_id` that match `jql`.

        `fields` and `expand` are as for `get_issue`.
        """
        from toil_generated.jira.cloud import sprint as cloud
        from toil_generated.jira.server import sprint as server

        list_issues = self.select_variant(cloud.issues, server.issues)
        return list_issues(self.client, sprint_id, jql=jql, fields=",".join(fields), expand=expand)

    def list_comments(self, key: str) -> list[Json]:
        """Return all comments of the issue `key`, with their properties."""
        get_comments = self.select_variant(cloud.get_comments, server.get_comments)
        return list(get_comments(self.client, key, expand="properties"))

    def list_changes(self, issue: Json) -> Iterable[Json]:
        """Return the complete history of `issue`, which was read with `expand=changelog`."""
        changelog = issue.get("changelog") or {}
        changes: list[Json] = changelog.get("histories") or []
        # On Cloud, an issue embeds only its latest changes.
        is_truncated = self.is_cloud and changelog.get("total", 0) > len(changes)
        return cloud.get_change_logs(self.client, issue["key"]) if is_truncated else changes

    def list_fields(self) -> Iterable[Json]:
        """Return all system and custom fields of the site."""
        return self.select_variant(cloud.get_fields, server.get_fields)(self.client)

    def list_issue_types(self, project: str) -> Iterable[Json]:
        """Return the issue types that can be created in `project`."""
        return self.select_variant(cloud.issue_types, server.issue_types)(self.client, project)

    def get_create_metadata(self, project: str, type_id: str) -> Iterable[Json]:
        """Return the fields that can be set on a new issue of `type_id` in `project`."""
        return self.select_variant(cloud.create_screen, server.create_screen)(
            self.client, project, type_id
        )

    def get_edit_metadata(self, key: str) -> Json:
        """Return the edit metadata of the issue `key`, which lists its settable fields."""
        return self.select_variant(cloud.get_edit_issue_meta, server.get_edit_issue_meta)(
            self.client, key
        )

    def create_issue(self, fields: dict[str, Any]) -> Json:
        """Create an issue with `fields`, and return the response."""
        create = self.select_variant(cloud.create_issue, server.create_issue)
        return create(self.client, body={"fields": fields})

    def create_issues(self, issues: list[dict[str, Any]]) -> Json | None:
        """Create one issue for each `fields` object in `issues`, in one request."""
        create = self.select_variant(cloud.create_issues, server.create_issues)
        return create(self.client, body={"issueUpdates": [{"fields": fields} for fields in issues]})

    def update_issue(self, key: str, body: Any) -> None:
        """Send the edit request `body` for the issue `key`."""
        self.select_variant(cloud.edit_issue, server.edit_issue)(self.client, key, body=body)

    def get_transitions(self, key: str) -> Json:
        """Return the available transitions of the issue `key`, with their fields."""
        get_transitions = self.select_variant(cloud.offered_transitions, server.offered_transitions)
        return get_transitions(self.client, key, expand="transitions.fields")

    def transition_issue(self, key: str, body: Any) -> None:
        """Send the transition request `body` for the issue `key`."""
        self.select_variant(cloud.do_transition, server.do_transition)(self.client, key, body=body)

    def add_comment(self, key: str, body: Any) -> None:
        """Add a comment to the issue `key`. `body` is rich text in the stored format."""
        self.select_variant(cloud.add_comment, server.add_comment)(
            self.client, key, body={"body": body}
        )

    def get_current_user(self) -> Json:
        """Return the authenticated user."""
        return self.select_variant(cloud.get_current_user, server.get_current_user)(self.client)

    def search_users(self, query: str) -> Iterable[Json]:
        """Return the users whose name or e-mail address matches `query`."""
        if self.is_cloud:
            return cloud.find_users(self.client, query=query, max_results=_MAX_USER_COUNT)
        return server.find_users(self.client, username=query, max_results=_MAX_USER_COUNT)

    def get_user_search_permission(self) -> Json:
        """Return the caller's USER_PICKER permission, by its key. Cloud only."""
        from toil_generated.jira.cloud.user import get_my_permissions

        return get_my_permissions(self.client, permissions="USER_PICKER")["permissions"]

    def assign_issue(self, key: str, user_id: str) -> None:
        """Assign the issue `key` to `user_id`."""
        if self.is_cloud:
            cloud.assign_issue(self.client, key, body={"accountId": user_id})
        else:
            server.assign(self.client, key, body={"name": user_id})

    def add_watcher(self, key: str, user_id: str) -> None:
        """Add `user_id` to the watchers of the issue `key`."""
        self.select_variant(cloud.add_watcher, server.add_watcher)(self.client, key, body=user_id)

    def remove_watcher(self, key: str, user_id: str) -> None:
        """Remove `user_id` from the watchers of the issue `key`."""
        if self.is_cloud:
            cloud.remove_watcher(self.client, key, account_id=user_id)
        else:
            server.remove_watcher(self.client, key, username=user_id)

    def get_link_types(self) -> Json:
        """Return the response that lists the site's issue link types."""
        return self.select_variant(cloud.link_types, server.link_types)(self.client)

    def link_issues(self, type_name: str, inward_key: str, outward_key: str) -> None:
        """Create a link of `type_name` from the issue `inward_key` to the issue `outward_key`."""
        self.select_variant(cloud.link_issues, server.link_issues)(
            self.client,
            body={
                "type": {"name": type_name},
                "inwardIssue": {"key": inward_key},
                "outwardIssue": {"key": outward_key},
            },
        )

    def get_development_summary(self, issue_id: str) -> Json:
        """Return the development panel's item counts for `issue_id`."""
        get_summary = self.select_variant(
            cloud.get_development_summary, server.get_development_summary
        )
        return get_summary(self.client, issue_id=issue_id)

    def get_development_detail(self, issue_id: str, application: str, data_type: str) -> Json:
        """Return the items of `data_type` that `application` has linked to `issue_id`."""
        get_detail = self.select_variant(
            cloud.get_development_detail, server.get_development_detail
        )
        return get_detail(
            self.client, issue_id=issue_id, application_type=application, data_type=data_type
        )
