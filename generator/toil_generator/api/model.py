"""The API model: the content of a document, independent of its OpenAPI or Swagger version."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from toil.runtime import Effect
from toil_generator.api.schemas import TypeSchema, TypeTable

PARAMETER_LOCATIONS = ("path", "query", "header", "cookie")
PATH_PARAMETER_PATTERN = re.compile(r"\{([^{}]+)\}")

ResponseFormat = Literal["json", "text", "file"]


@dataclass(eq=False)
class Parameter:
    """An operation's parameter. `style` is a `toil.runtime.Style`, or empty for the default."""

    location: str
    name: str
    schema: TypeSchema
    required: bool = False
    style: str = ""
    # The complete description, which is used to draft an overlay and is not stored in the record.
    description: str = ""

    @property
    def key(self) -> str:
        """The location and name, such as `query.state`."""
        return f"{self.location}.{self.name}"


@dataclass(eq=False)
class RequestBody:
    """An operation's request body. `styles` maps form fields to their non-default styles."""

    media_types: list[str]
    schema: TypeSchema
    required: bool = False
    styles: dict[str, str] = field(default_factory=dict)
    # Whether the body can contain no field. This is not stored in the record.
    is_placeholder: bool = False


@dataclass(eq=False)
class ApiOperation:
    """One operation of a document.

    variant: distinguishes operations with the same method and path: `?comp=list` or `#2`.
    has_full_schemas: if false, the request schemas are one level deep and `response_schema` is
        None. A record stores operations that the overlay does not use in this form.
    former_id: an id that the vendor has since changed, and that the overlay still uses.
    pinned_effect: the effect from before the vendor changed the operation. It applies until the
        overlay specifies one.
    empty_statuses: the 2xx statuses for which the document specifies no body.
    response_media_types: the media types of a response that is not JSON.
    server: the URL of the operation's server, if that is not the document's. It can be a path.
    has_sibling_methods: whether the document defines another method for the same path.
    broken_references: the unresolvable `$ref` values in the request.
    """

    method: str
    path: str
    variant: str = ""
    id: str = ""
    tags: list[str] = field(default_factory=list)
    summary: str = ""
    deprecated: bool = False
    parameters: list[Parameter] = field(default_factory=list)
    body: RequestBody | None = None
    returns: ResponseFormat = "json"
    response_schema: TypeSchema | None = None
    has_full_schemas: bool = True
    former_id: str = ""
    pinned_effect: Effect | None = None
    empty_statuses: list[int] = field(default_factory=list)
    response_media_types: list[str] = field(default_factory=list)
    server: str = ""
    # The remaining fields are not stored in the record.
    has_sibling_methods: bool = False
    response_headers: list[str] = field(default_factory=list)
    description: str = ""
    response_example: Any = None
    broken_references: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        """The method, path and variant, which are unique within a document."""
        return f"{self.method} {self.path}{self.variant}"

    def list_schemas(self) -> list[TypeSchema]:
        """Return the schemas of the parameters, the request body and the response."""
        parameter_schemas = (parameter.schema for parameter in self.parameters)
        body_schema = self.body.schema if self.body else None
        return list(filter(None, (*parameter_schemas, body_schema, self.response_schema)))


@dataclass(eq=False)
class Api:
    """The model of one document.

    auth: the authentication methods, in the syntax of the overlay's `auth` key.
    url, prose, patches: the overlay's settings when the document was recorded, with the patches
        as a hash. A build compares them with the current settings to detect a stale record.
    """

    operations: list[ApiOperation]
    types: TypeTable
    servers: list[str] = field(default_factory=list)
    auth: list[Any] = field(default_factory=list)
    url: str = ""
    prose: bool = True
    patches: str = ""
    # The remaining fields are not stored in the record.
    title: str = ""
    version: str = ""
    warnings: list[str] = field(default_factory=list)
