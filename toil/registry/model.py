"""The registry's entries. The generator writes them as JSON; hand-written areas construct them.

A generated area is a package directory that contains:

    area.json                    an `AreaInfo`
    commands/<resource>.json     a list of `Command`, for each resource
    catalogue/<deployment>.json  a list of `CatalogueOperation`
    responses/<deployment>.json  a `ResponseIndex`, if `AreaInfo.has_response_index`
    *.py                         the typed client

`toil.registry.serialization` defines the JSON key of each field. Entries are immutable. They are
named tuples, because defining this many dataclasses would slow down start-up.
"""

from typing import Any, Literal, NamedTuple

from toil.errors import ErrorCode
from toil.runtime import Effect

AREA_FORMAT_VERSION = 1

# The key of the only service of an area that has no deployments.
DEFAULT_DEPLOYMENT = "default"


class Input(NamedTuple):
    """A flag or positional argument. `schema` is its self-contained JSON Schema and description.

    is_scope: it selects the project, repository or namespace, so a connection can supply it.
    kind:
        long   text that can also be read from a file, through an added `<name>File` input
        file   the name of one or more workspace files, passed on as `Upload`
        pairs  an object, which can also be passed as `key=value` strings
    empty: the meaning of an empty value, if the overlay overrides `toil.registry.empty_values`.
    """

    name: str
    schema: dict[str, Any]
    required: bool = False
    positional: bool = False
    is_scope: bool = False
    kind: Literal["plain", "long", "file", "pairs"] = "plain"
    default: Any = None
    empty: Literal["valid", "absent", "clear", "invalid"] | None = None


class Binding(NamedTuple):
    """Sets one value at `argument_path`: a keyword of the client function, then keys inside it.

    With `input`, the value is that input's, mapped through `values` and then `expression`. Nothing
    is set if the input is absent, and `clear[0]` is set if the caller clears it. With only
    `expression`, the value is that JMESPath expression over all inputs, unless it is null. With
    neither, the value is `value`.
    """

    argument_path: list[str]
    input: str | None = None
    values: dict[str, Any] | None = None
    expression: str | None = None
    value: Any = None
    clear: list[Any] | None = None


class Step(NamedTuple):
    """A call of the typed client `function`, named as `module:name` inside the area's package.

    `result_expression` is JMESPath over the response body. Its value is the command's result or,
    for a lookup, the input `name`. With `for_each`, a lookup runs once for every `item` of that
    list input, and produces a list.

    These apply only to a lookup:
        when: a condition over the inputs and earlier lookups. If false, the lookup is skipped.
        verifies: the input to report as `NOT_FOUND`, with `fix`, if the lookup finds nothing.
        inconclusive: the statuses and `details.reason` values of errors that make the result null.
    """

    function: str
    bindings: list[Binding] = []
    name: str = ""
    result_expression: str = "@"
    for_each: str | None = None
    when: str | None = None
    verifies: str | None = None
    fix: str = ""
    inconclusive: list[int | str] = []


class Precondition(NamedTuple):
    """An error, or a `warning`, that is reported if `when` is true of the inputs and lookups.

    `message` and `fix` can contain `{expressions}`.
    """

    when: str
    message: str
    fix: str = ""
    code: Literal["INVALID_INPUT", "NOT_FOUND", "CONFLICT", "UNSUPPORTED"] = "INVALID_INPUT"
    warning: str | None = None


class EmptyListCheck(NamedTuple):
    """The lookups and preconditions that are evaluated only if a list has no rows."""

    lookups: list[Step] = []
    preconditions: list[Precondition] = []


class Route(NamedTuple):
    """One implementation of a command. The first that matches `deployment` and `when` is used.

    after_lookups: `when` reads a lookup, so it is evaluated after the lookups have run.
    step, handler: a route has one of these. `handler` is the `module:name` of a function that takes
        the call and its inputs.
    row_filter: a JMESPath condition that a row must satisfy.
    view: a JMESPath expression for each result field, or one for the entire result.
    unsupported_inputs: the inputs that this route cannot apply.
    """

    deployment: str | None = None
    when: str | None = None
    after_lookups: bool = False
    lookups: list[Step] = []
    preconditions: list[Precondition] = []
    step: Step | None = None
    handler: str | None = None
    row_filter: str | None = None
    view: dict[str, str] | str | None = None
    unsupported_inputs: list[str] = []
    if_empty: EmptyListCheck | None = None


class Slices(NamedTuple):
    """The `modes` in which a part of a long text result can be requested.

    The text is the result's `text_field`, or else the entire result. A sliced result omits the
    fields in `drop`.
    """

    modes: list[Literal["lines", "tail", "grep", "file", "section"]]
    text_field: str | None = None
    drop: list[str] = []


class Command(NamedTuple):
    """A command, with its full `name`, such as `jira issue get`.

    inputs: the declared inputs. `toil.registry.inputs` adds the others.
    exclusive: groups of inputs of which at most one can be passed.
    co_required: groups of inputs of which all or none must be passed.
    requires_one_of: at least one of these inputs must be passed or cleared.
    result_fields: the fields of a result that has no view. `*` matches custom fields.
    needs_connection: false if it runs without a connection.
    open_world: false if it sends no request to a service.
    tool: false if only the CLI has it. A delete is never a tool.
    wraps_command: it runs another command, named by its inputs `tool` and `input`. On the CLI,
        that command follows `--`.
    served_with_reads: an MCP server that lists any read tool also serves this one, whatever
        `--areas` and `--tools` select.
    """

    name: str
    summary: str
    effect: Effect
    routes: list[Route]
    inputs: list[Input] = []
    returns: Literal["json", "rows", "text", "file"] = "json"
    slices: Slices | None = None
    exclusive: list[list[str]] = []
    co_required: list[list[str]] = []
    requires_one_of: list[str] = []
    result_fields: list[str] = []
    examples: list[dict[str, Any]] = []
    operations: list[str] = []
    help: str = ""
    keywords: list[str] = []
    destructive: bool = False
    idempotent: bool = False
    needs_connection: bool = True
    open_world: bool = True
    tool: bool = True
    wraps_command: bool = False
    served_with_reads: bool = False


class Auth(NamedTuple):
    """How the token is sent: as Basic credentials, or after `prefix` at `location` under `name`.

    `user` is the Basic user name if the connection has none.
    """

    location: Literal["basic", "header", "query", "cookie"]
    name: str = "Authorization"
    prefix: str = ""
    user: str | None = None


class McpServer(NamedTuple):
    """A service that is an MCP server: a stdio server that `command` starts, or one at `baseUrl`.

    A stdio server's environment has `env`, the token in `token_variable`, and `baseUrl` in
    `base_url_variable`.
    """

    command: list[str] = []
    token_variable: str = ""
    base_url_variable: str = ""
    env: dict[str, str] = {}


class SecretFields(NamedTuple):
    """The `fields` to redact, at any depth, in responses to paths that start with `path_prefix`.

    With `except_deletes`, responses to operations whose effect is `delete` are not redacted.
    """

    fields: list[str]
    path_prefix: str = ""
    except_deletes: bool = False


class Poll(NamedTuple):
    """How to poll a task. `url` reads the first response, and the other expressions the task's."""

    until: str
    url: str = "header('Location')"
    failed: str | None = None
    result_expression: str = "@"


class ResponseRule(NamedTuple):
    """The meaning of a response whose status is misleading. See docs/overlay.md.

    `operations` has `METHOD /path` keys. An empty `status` matches every 2xx status.
    """

    status: list[int] = []
    operations: list[str] = []
    when: str | None = None
    error: ErrorCode | None = None
    warning: str | None = None
    poll: Poll | None = None
    check_token: bool = False
    message: str = ""
    fix: str = ""
    retry_after: int | None = None
    details: dict[str, str] = {}


class DocumentedResponse(NamedTuple):
    """What the OpenAPI document specifies for an operation's successful response.

    fields: the top-level names of an object.
    empty_statuses: the 2xx statuses that have no documented body.
    media_types: the media types of a text or file response.
    """

    type: Literal["", "object", "array"] = ""
    fields: list[str] = []
    empty_statuses: list[int] = []
    media_types: list[str] = []


class ResponseIndex(NamedTuple):
    """The documented responses of the `operations` that the overlay uses, by `METHOD /path`.

    The other fields have the expressions of the overlay's paging rules, for `api read`.
    """

    operations: dict[str, DocumentedResponse] = {}
    next_expressions: list[str] = []
    total_expressions: list[str] = []


class OperationServer(NamedTuple):
    """The server of an operation that is not under the base URL. `url` can be only a path.

    The first `prefix_segment_count` segments of the operation's path are the overlay's `prefix`,
    which does not apply to this server.
    """

    url: str
    prefix_segment_count: int = 0


class Service(NamedTuple):
    """The HTTP or MCP settings of one deployment. docs/overlay.md explains each field.

    overlapping_operations: [method, path, effect] of each operation that one with the same method
        and a lower effect could reach through its path values.
    omits_empty: the `METHOD /path` of each operation that omits empty lists, or `*` for all.
    operation_servers: the separate server of each operation that has one, by `METHOD /path`.
    token_parameters: for each parameter that receives the token, such as `query.token`, the
        `METHOD /path` of the operations that require it.
    """

    base_url: str | None = None
    hosts: list[str] = []
    api_prefix: str = ""
    api_urls: dict[str, str] = {}
    auth: list[Auth] = []
    token_optional: bool = False
    headers: dict[str, str] = {}
    query: dict[str, str] = {}
    whoami: Step | None = None
    auth_failure: dict[str, list[str]] = {}
    rate_limit: dict[str, str] = {}
    redirect_confirms: bool = False
    remote: dict[str, str] = {}
    secret_fields: SecretFields | None = None
    quoting: dict[str, str] = {}
    overlapping_operations: list[list[str]] = []
    response_rules: list[ResponseRule] = []
    omits_empty: list[str] = []
    mcp: McpServer | None = None
    origins: list[str] = []
    operation_servers: dict[str, OperationServer] = {}
    token_parameters: dict[str, list[str]] = {}

    @property
    def is_stdio_server(self) -> bool:
        """Whether toil starts the service as a subprocess, so that it needs no URL."""
        return bool(self.mcp and self.mcp.command)

    @property
    def needs_token(self) -> bool:
        """Whether a call fails without a token."""
        return bool(self.auth) and not self.token_optional


class AreaInfo(NamedTuple):
    """An area's metadata.

    services: the settings of each deployment.
    commands: the name of each command, without the area's name.
    scope_inputs: the names of the inputs that a connection or dossier can supply.
    settings: additional connection keys, which the area's handlers and hooks read.
    tables: for each table of `translate`, a mapping from vendor values to displayed values.
    hooks: the name of the hooks module.
    shares_api: all deployments use one catalogue, stored under `DEFAULT_DEPLOYMENT`.
    """

    name: str
    summary: str
    services: dict[str, Service]
    commands: list[str]
    scope_inputs: list[str] = []
    settings: list[str] = []
    aliases: list[str] = []
    tables: dict[str, dict[str, str]] = {}
    hooks: str | None = None
    guide: str = ""
    token_budget: int | None = None
    shares_api: bool = False
    has_response_index: bool = False
    format: int = AREA_FORMAT_VERSION


class CatalogueOperation(NamedTuple):
    """An API operation. In `query` and `body`, a required name ends in `!`.

    A `query` name that ends in `[` matches any name with that prefix, and `*` matches any name.
    `segments` names the path parameters that can contain slashes. `patterns` has the regular
    expressions that some path parameters must match.
    """

    method: str
    path: str
    effect: Effect
    id: str = ""
    tags: list[str] = []
    summary: str = ""
    query: list[str] = []
    body: list[str] = []
    media_types: list[str] = []
    segments: list[str] = []
    patterns: dict[str, str] = {}
    returns: Literal["json", "text", "file"] = "json"
    deprecated: bool = False
