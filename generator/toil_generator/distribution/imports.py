"""Reads the imports of a Python module, and relocates those of modules that move with it."""

import ast
from collections.abc import Callable, Iterator
from importlib.util import resolve_name
from typing import NamedTuple

# Functions whose first argument names a module: importlib's, and importlib.resources's.
_IMPORTING_FUNCTIONS = ("import_module", "files")


class Import(NamedTuple):
    """An import of `module` on `line`.

    `attribute_names` follow `import` in a `from` statement, and may be submodules. `is_optional`
    is true inside `try` or `if`, where the module need not exist.
    """

    module: str
    line: int
    attribute_names: list[str]
    is_optional: bool


def iter_imports(node: ast.AST, package: str, is_optional: bool = False) -> Iterator[Import]:
    """Yield the imports under `node`, with relative ones resolved against `package`.

    `is_optional` is true if `node` is inside a `try` or `if` statement.
    """
    if isinstance(node, ast.Import):
        for alias in node.names:
            yield Import(alias.name, node.lineno, [], is_optional)
    elif isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        yield Import(module, node.lineno, [alias.name for alias in node.names], is_optional)
    elif argument := _get_module_argument(node):
        yield Import(str(argument.value), argument.lineno, [], True)
    for child in ast.iter_child_nodes(node):
        yield from iter_imports(child, package, is_optional or isinstance(node, ast.Try | ast.If))


def relocate_imports(source: str, parent: str, is_moved: Callable[[str], bool]) -> str:
    """Return `source`, importing each module for which `is_moved` is true from within `parent`.

    Line numbers are preserved, so that an error still names the line of the original file.
    """
    replacements: list[tuple[ast.stmt | ast.expr, str]] = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import) and any(is_moved(alias.name) for alias in node.names):
            statements = [_format_import(alias, parent, is_moved) for alias in node.names]
            replacements.append((node, "; ".join(statements)))
        elif isinstance(node, ast.ImportFrom) and not node.level and is_moved(node.module or ""):
            names = ", ".join(map(ast.unparse, node.names))
            replacements.append((node, f"from {parent}.{node.module} import {names}"))
        elif (argument := _get_module_argument(node)) and is_moved(str(argument.value)):
            replacements.append((argument, repr(f"{parent}.{argument.value!s}")))
    # Column offsets count UTF-8 bytes. Replacing from the end leaves earlier offsets valid.
    lines = source.encode().split(b"\n")
    replacements.sort(key=lambda item: (item[0].lineno, item[0].col_offset), reverse=True)
    for old_node, text in replacements:
        start, end = old_node.lineno - 1, old_node.end_lineno or old_node.lineno
        prefix, suffix = (
            lines[start][: old_node.col_offset],
            lines[end - 1][old_node.end_col_offset :],
        )
        lines[start:end] = [prefix + text.encode() + suffix, *[b""] * (end - start - 1)]
    return b"\n".join(lines).decode()


def _format_import(alias: ast.alias, parent: str, is_moved: Callable[[str], bool]) -> str:
    if not is_moved(alias.name):
        return f"import {ast.unparse(alias)}"
    if alias.asname:
        return f"import {parent}.{alias.name} as {alias.asname}"
    # `import a.b` loads the submodule, and binds the name `a`.
    return f"import {parent}.{alias.name}; from {parent} import {alias.name.partition('.')[0]}"


def _get_module_argument(node: ast.AST) -> ast.Constant | None:
    """Return the literal module name that `node` passes to one of `_IMPORTING_FUNCTIONS`."""
    if not isinstance(node, ast.Call) or not node.args:
        return None
    function_name = ast.unparse(node.func).removeprefix("importlib.").removeprefix("resources.")
    argument = node.args[0]
    if function_name in _IMPORTING_FUNCTIONS and isinstance(argument, ast.Constant):
        return argument if all(map(str.isidentifier, str(argument.value).split("."))) else None
    return None
