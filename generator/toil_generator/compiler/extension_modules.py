"""Inspects an area's handler and hook modules.

The modules are parsed rather than imported, because they import the client that is being built.
"""

import ast
from importlib.util import find_spec
from pathlib import Path

# Maps each top-level name of a module to its assigned value, or to None for a function or import.
ModuleDefinitions = dict[str, ast.expr | None]


def read_module_definitions(module_name: str) -> ModuleDefinitions | None:
    """Return the top-level definitions of `module_name`, or None if there is no such module."""
    try:
        spec = find_spec(module_name)
    except (ImportError, ValueError):
        return None
    if spec is None or spec.origin is None:
        return None
    definitions: ModuleDefinitions = {}
    for statement in ast.parse(Path(spec.origin).read_bytes(), spec.origin).body:
        if isinstance(statement, ast.FunctionDef):
            definitions[statement.name] = None
        elif isinstance(statement, ast.ImportFrom):
            definitions |= dict.fromkeys(alias.asname or alias.name for alias in statement.names)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            definitions |= {
                target.id: statement.value for target in targets if isinstance(target, ast.Name)
            }
    return definitions


def get_hook_function_names(definitions: ModuleDefinitions) -> list[str] | None:
    """Return the keys of `FUNCTIONS` in `definitions`, or None unless they are all literals."""
    if "FUNCTIONS" not in definitions:
        return []
    functions = definitions["FUNCTIONS"]
    if not isinstance(functions, ast.Dict):
        return None
    names = [str(key.value) for key in functions.keys if isinstance(key, ast.Constant)]
    return names if len(names) == len(functions.keys) else None
