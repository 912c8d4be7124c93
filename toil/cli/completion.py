"""Shell completion, by click, over the groups and commands that parse a command line."""

import re

import click
from click.shell_completion import get_completion_class

from toil.cli.output import print_text

# click's scripts look for toil on PATH, which does not have the shell function of `setup alias`.
_PATH_LOOKUP = re.compile(r"(?<=\()env |.*\$\+commands\[.*\n")


def print_completion(root: click.Group, instruction: str) -> int:
    """Print the script or the completions for `root`, and return the exit status.

    `instruction` is the value of `_TOIL_COMPLETE`, such as `bash_source` or `zsh_complete`.
    """
    shell, _, action = instruction.partition("_")
    completer_class = get_completion_class(shell)
    if completer_class is None:
        return 1
    completer = completer_class(root, {}, "toil", "_TOIL_COMPLETE")
    text = _PATH_LOOKUP.sub("", completer.source()) if action == "source" else completer.complete()
    print_text(f"{text}\n")
    return 0
