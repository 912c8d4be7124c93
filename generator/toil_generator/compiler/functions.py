"""The functions of a typed client. A module has one for each variant of an operation it calls."""

from dataclasses import dataclass

from toil.runtime import Effect, Paging
from toil_generator.api.model import Parameter
from toil_generator.api.schemas import TypeSchema
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.python_names import (
    build_parameter_names,
    to_function_name,
    to_module_name,
)
from toil_generator.text import make_unique_name

# The keyword through which a typed function accepts undocumented query parameters.
OTHER_QUERY = "other_query"


def get_parameter_key(location: str, name: str) -> str:
    """Return the key for comparing the parameter `name` in `location`. Headers ignore case."""
    return f"{location}.{name.lower() if location == 'header' else name}"


@dataclass(frozen=True)
class CallVariant:
    """An operation, with the options that determine the code of its typed function.

    headers: the constant headers, as (name, value) pairs.
    overridden_keys: the parameters that the service sets, but that the caller can override.
    accepts_other_query: whether the caller can add query parameters with any name.
    """

    entry: CatalogueEntry
    effect: Effect
    returns: str = "json"
    paging: Paging | None = None
    headers: tuple[tuple[str, str], ...] = ()
    overridden_keys: frozenset[str] = frozenset()
    accepts_other_query: bool = False

    def get_managed_keys(self) -> set[str]:
        """Return the keys of the parameters that `paging` and `headers` set."""
        keys = {get_parameter_key("header", name) for name, _ in self.headers}
        if (paging := self.paging) and not paging.parent:
            keys |= {f"{paging.place}.{name}" for name in (paging.param, paging.size) if name}
        return keys


@dataclass
class ClientFunction:
    """A typed function.

    parameters: the operation's parameters that the caller passes, keyed by their Python names.
    result_schema: the schema of the response, or of one row if the function returns rows.
    """

    variant: CallVariant
    module: str
    name: str
    parameters: dict[str, Parameter]
    result_schema: TypeSchema | None

    @property
    def reference(self) -> str:
        """The `module:name` by which a registry `Step` refers to the function."""
        return f"{self.module}:{self.name}"

    @property
    def summary(self) -> str:
        """The operation's method and path, its summary, and whether it is deprecated."""
        entry = self.variant.entry
        text = ": ".join(filter(None, (entry.label, entry.operation.summary)))
        return f"{text} (deprecated)" if entry.operation.deprecated else text

    def get_keyword(self, key: str) -> str:
        """Return the Python name of the parameter with `key`, such as `query.state`."""
        return next(name for name, parameter in self.parameters.items() if parameter.key == key)


class ClientPackage:
    """The typed functions of one deployment, in `modules` by module name and function name.

    `module_prefix` is empty, or a subpackage's name followed by a dot. `supplied_keys` has the
    parameters that the service sets, which the functions omit.
    """

    def __init__(self, module_prefix: str, supplied_keys: set[str]) -> None:
        self.module_prefix = module_prefix
        self.supplied_keys = supplied_keys
        self.modules: dict[str, dict[str, ClientFunction]] = {}
        self._function_cache: dict[tuple[str, CallVariant, str], ClientFunction] = {}

    def register_function(
        self, resource: str, variant: CallVariant, result_schema: TypeSchema | None, name: str = ""
    ) -> ClientFunction:
        """Return the function for `variant` in the module of `resource`, creating it if necessary.

        It returns `result_schema`. By default, its `name` is derived from the operation's id.
        """
        module = self.module_prefix + to_module_name(resource)
        cache_key = (module, variant, name)
        if cache_key not in self._function_cache:
            functions = self.modules.setdefault(module, {})
            entry = variant.entry
            name = to_function_name(name or entry.operation.former_id or entry.id or entry.label)
            if name in functions and functions[name].variant.returns != variant.returns:
                name = f"{name.rstrip('_')}_{variant.returns}"
            name = make_unique_name(name, functions, "_")
            functions[name] = ClientFunction(
                variant, module, name, self._build_parameters(variant), result_schema
            )
            self._function_cache[cache_key] = functions[name]
        return self._function_cache[cache_key]

    def list_variants(self) -> list[CallVariant]:
        """Return the variant of every function that has been registered."""
        return [function.variant for function in self._function_cache.values()]

    def _build_parameters(self, variant: CallVariant) -> dict[str, Parameter]:
        omitted_keys = (self.supplied_keys - variant.overridden_keys) | variant.get_managed_keys()
        parameters = [
            parameter
            for parameter in variant.entry.operation.parameters
            if get_parameter_key(parameter.location, parameter.name) not in omitted_keys
        ]
        return dict(zip(build_parameter_names(parameters), parameters, strict=True))
