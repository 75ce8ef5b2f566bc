"""The `harvester` command. Each module here that defines `command` is the subcommand of that name."""

import pkgutil
import sys
from importlib import import_module
from types import ModuleType

import click

from extractors.errors import InputError
from harvester.errors import HarvesterError, as_harvester_error
from harvester.version import __version__

_COMMANDS_BY_TASK = {
    "Start here": ["demo", "doctor"],
    "Collect": ["crawl", "feeds", "committees", "status", "changes", "diff"],
    "Search and read": ["search", "show", "serve", "export"],
    "Look after the collection": ["review", "corrections", "remove", "audit", "move"],
    "Work on files, with no archive": ["extract", "detect", "ocr", "split", "triage"],
}


class ModuleGroup(click.Group):
    """Finds subcommands in a package, and imports only the one that runs, so that each starts quickly."""

    def __init__(self, package: ModuleType, name: str, help: str | None) -> None:
        super().__init__(name, help=help, context_settings={"help_option_names": ["-h", "--help"]})
        self._package = package

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(self._package.__path__)
        return sorted(module.name for module in modules if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{self._package.__name__}.{cmd_name}").command
        _summarise(command)
        return command


class _MainGroup(ModuleGroup):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        summaries = {name: command.short_help or "" for name, command in commands.items() if command}
        width = max(map(len, summaries))
        for task, names in _COMMANDS_BY_TASK.items():
            with formatter.section(task):
                formatter.write_dl([(name.ljust(width), summaries[name]) for name in names])


def _summarise(command: click.Command) -> None:
    """Click would cut the first line at the screen's edge, or at the stop in "U.S."."""
    command.short_help = (command.help or "").partition("\n")[0].replace("`", "")
    for subcommand in getattr(command, "commands", {}).values():
        _summarise(subcommand)


def main() -> None:
    group = _MainGroup(
        sys.modules[__name__],
        "harvester",
        "Turn documents scattered over the web into a citable, searchable, provably intact collection.",
    )
    click.version_option(__version__, prog_name="harvester")(group)
    try:
        group(prog_name="harvester")
    except (HarvesterError, InputError, OSError) as raised:
        error = as_harvester_error(raised)
        click.echo(f"Error: {error}", err=True)
        sys.exit(error.exit_status)
