"""In every area, an operation that creates or returns a credential is not classified as a read."""

import re

from tests.support.examples import GENERATED_AREAS, parametrize_areas

CREATES_CREDENTIAL = re.compile(
    r"(POST|PUT) .*(tokens?|api_key|agent_keys|client_keys|jitconfig|password)"
)
FALSE_POSITIVES = {
    "POST /_security/_query/api_key",
    "POST /api/alerting/rule/{id}/_update_api_key",
    "POST /applications/{client_id}/token",
    "POST /tsv/latest/elevate-permissions/password",
}
CREDENTIAL_READS = {
    "dynatrace": "GET /credentials/{id}/details",
    "elasticsearch": "GET /_security/enroll/node",
    "gitea": "GET /user/actions/runners/registration-token",
    "gitlab": "GET /packages/conan/v1/users/authenticate",
    "grafana": "GET /cloudmigration/token",
    "jenkins": "GET /jwt-auth/token",
    "pagerduty": "GET /services/{id}/integrations/{integration_id}",
    "sentry": "GET /organizations/{organization_id_or_slug}/project-keys/",
    "sonar": "GET /api/project_badges/token",
}


WEBHOOK_READ = re.compile(
    r"GET .*(?<!/settings)/(hooks|webhooks|webhook_subscriptions)"
    r"(/list|/\{\w+\}(/config|/events|/latest|/deliveries/\{\w+\})?)?/?"
)


def get_effects(area):
    return {
        f"{operation.method} {operation.path}": operation.effect
        for deployment in area.info.services
        for operation in area.get_catalogue(deployment)
    }


@parametrize_areas()
def test_operation_that_returns_a_credential_is_a_delete(area):
    effects = get_effects(area)
    creating_operations = {
        name for name in effects if CREATES_CREDENTIAL.fullmatch(name)
    } - FALSE_POSITIVES
    reading_operations = [CREDENTIAL_READS[area.name]] if area.name in CREDENTIAL_READS else []

    assert [
        name for name in (*creating_operations, *reading_operations) if effects[name] != "delete"
    ] == []


@parametrize_areas()
def test_update_effect_is_not_lower_than_read_effect(area):
    """An update returns the resource, including any credential that a read would return."""
    effects = get_effects(area)
    credential_paths = [
        name[4:] for name in effects if name[:4] == "GET " and effects[name] == "delete"
    ]
    changes = [f"{method} {path}" for path in credential_paths for method in ("PUT", "PATCH")]

    assert [name for name in changes if effects.get(name, "delete") != "delete"] == []


@parametrize_areas([area for area in GENERATED_AREAS if area.name != "ado"])
def test_operation_that_returns_a_webhook_url_is_not_a_read(area):
    """Azure DevOps is exempt, because it lists only its own URLs."""
    reads = [name for name, effect in get_effects(area).items() if effect == "read"]
    assert list(filter(WEBHOOK_READ.fullmatch, reads)) == []
