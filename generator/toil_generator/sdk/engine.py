"""Runs openapi-python-client on an SDK's document. No other module uses its parser."""

import io
import tempfile
from contextlib import redirect_stdout
from copy import copy
from pathlib import Path
from unittest import mock

from openapi_python_client import Project
from openapi_python_client.config import Config, ConfigFile, MetaType
from openapi_python_client.parser import GeneratorData
from openapi_python_client.parser.errors import GeneratorError as ParserError
from openapi_python_client.schema.untrusted_string import UntrustedString

from toil_generator.diagnostics import GeneratorError
from toil_generator.render.client import collect_styles
from toil_generator.render.literals import render_literal
from toil_generator.sdk.document import SdkDocument

# These templates replace the library's templates of the same names.
_TEMPLATE_DIRECTORY = Path(__file__).parent / "templates" / "overrides"


def generate_sources(document: SdkDocument, root_package: str) -> dict[str, str]:
    """Return the unformatted modules for `document`, keyed by their paths within the package.

    `root_package` is the package that contains `_runtime`. Raises `GeneratorError` if the library
    omits an operation or a schema.
    """
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory, "package")
        config = Config.from_sources(
            ConfigFile(literal_enums=True, post_hooks=[]),
            MetaType.NONE,
            document_source="",
            file_encoding="utf-8",
            overwrite=False,
            output_path=directory,
        )
        # The parser copies each operation with every model that it refers to, and then discards
        # the original. That takes quadratic time, and overflows the stack on a deep schema.
        with mock.patch("openapi_python_client.parser.openapi.deepcopy", copy):
            data = GeneratorData.from_dict(document.content, config=config)
        if isinstance(data, ParserError):
            raise _build_exception([data])
        _restore_names(document, data)
        project = Project(openapi=data, config=config, custom_template_path=_TEMPLATE_DIRECTORY)
        project.env.filters.update(literal=render_literal, styles=collect_styles)
        operations = {operation.synthetic_path: operation for operation in document.operations}
        project.env.globals.update(operations=operations, root=root_package)
        with redirect_stdout(io.StringIO()):  # The library prints the directory's name.
            errors = project.build()
        if errors:
            raise _build_exception(list(errors))
        return {
            path.relative_to(directory).as_posix(): path.read_text(encoding="utf-8")
            for path in sorted(directory.rglob("*.py"))
        }


def _restore_names(document: SdkDocument, data: GeneratorData) -> None:
    """Give the fields in `data` their names on the wire, and make path parameters positional."""
    for model in data.models:
        wire_names = document.wire_names[model.name.get_untrusted_value().rpartition("/")[2]]
        for field in (*(model.required_properties or ()), *(model.optional_properties or ())):
            field.name = UntrustedString(wire_names[field.name.get_untrusted_value()])
    operations = {operation.synthetic_path: operation for operation in document.operations}
    for collection in data.endpoint_collections_by_tag.values():
        for endpoint in collection.endpoints:
            operation = operations[endpoint.path.get_untrusted_value()]
            endpoint.summary = UntrustedString(operation.function.summary)
            for argument in list(endpoint.query_parameters):
                parameter = operation.parameters.get(argument.python_name)
                if parameter and parameter.location == "path":
                    endpoint.query_parameters.remove(argument)
                    endpoint.path_parameters.append(argument)


def _build_exception(errors: list[ParserError]) -> GeneratorError:
    lines = [" ".join(f"{error.header} {error.detail or ''}".split()) for error in errors]
    return GeneratorError(
        "\n".join(["openapi-python-client cannot generate the complete SDK:", *lines])
    )
