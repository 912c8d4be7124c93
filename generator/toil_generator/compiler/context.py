"""The state that is shared while the commands of one deployment are compiled."""

from dataclasses import dataclass

from toil_generator.compiler.catalogue import CatalogueEntry, DeploymentCatalogue
from toil_generator.compiler.expressions import ExpressionChecker
from toil_generator.compiler.functions import ClientPackage
from toil_generator.diagnostics import Diagnostics, YamlMapping


@dataclass
class DeploymentContext:
    """What the compiler needs to know about one deployment.

    deployment: its name, or None in an area without deployments.
    service: its service keys, merged over those at the top level of `overlay`.
    check_extensions: whether to check that handlers exist.
    """

    deployment: str | None
    overlay: YamlMapping
    service: YamlMapping
    catalogue: DeploymentCatalogue
    client_package: ClientPackage
    expressions: ExpressionChecker
    diagnostics: Diagnostics
    check_extensions: bool

    def find_callable_entry(
        self, name: str, mapping: YamlMapping, key: str
    ) -> CatalogueEntry | None:
        """Return the operation `name` with its full schemas, or add an error at `mapping[key]`."""
        entry = self.catalogue.find_entry(name, mapping, key, self.diagnostics)
        if entry and not entry.operation.has_full_schemas:
            fix = f"Run `toil-gen update {self.overlay['area']}`."
            self.diagnostics.add_error(
                mapping, key, f"The schemas of `{name}` are not recorded yet. {fix}"
            )
            return None
        return entry

    def locate_definition(
        self, section: str, mapping: YamlMapping, key: str
    ) -> tuple[YamlMapping, str] | None:
        """Return the mapping and key that define the paging rule or view at `key` in `mapping`.

        The value is either a name in the overlay's top-level `section`, or an inline definition.
        Returns None if `mapping` has no such key.
        """
        value = mapping.get(key)
        shared_definitions = self.overlay.get_mapping(section)
        if isinstance(value, str) and value in shared_definitions:
            return shared_definitions, value
        return None if value is None else (mapping, key)
