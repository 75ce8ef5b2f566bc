"""The `harvester` command. A folder here is a task, and its modules each define a `command`."""

import sys
from importlib import import_module

import click

from extractors.errors import InputError
from harvester.errors import HarvesterError, as_harvester_error
from harvester.version import __version__

# For each folder, its heading in `--help` and its commands in the order shown.
_TASKS = {
    "start": ("Start here", ["demo", "doctor"]),
    "collect": ("Collect", ["crawl", "feeds", "committees", "status", "changes", "diff"]),
    "read": ("Search and read", ["search", "show", "serve", "export"]),
    "upkeep": ("Look after the collection", ["review", "corrections", "remove", "audit", "move"]),
    "files": ("Work on files, with no archive", ["extract", "detect", "ocr", "split", "triage"]),
}


class ModuleGroup(click.Group):
    """Imports only the subcommand that runs, so that each starts quickly."""

    def __init__(self, name: str, help: str, modules: dict[str, str]) -> None:
        super().__init__(name, help=help, context_settings={"help_option_names": ["-h", "--help"]})
        self._modules = modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._modules:
            return None
        command: click.Command = import_module(self._modules[cmd_name]).command
        _summarise(command)
        return command


class _MainGroup(ModuleGroup):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        summaries = {name: command.short_help or "" for name, command in commands.items() if command}
        width = max(map(len, summaries))
        for heading, names in _TASKS.values():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summaries[name]) for name in names])


def _summarise(command: click.Command) -> None:
    """Click would cut the first line at the screen's edge, or at the stop in "U.S."."""
    command.short_help = (command.help or "").partition("\n")[0].replace("`", "")
    for subcommand in getattr(command, "commands", {}).values():
        _summarise(subcommand)


group = _MainGroup(
    "harvester",
    "Turn documents scattered over the web into a citable, searchable, provably intact collection.",
    {name: f"{__name__}.{folder}.{name}" for folder, (_, names) in _TASKS.items() for name in names},
)
click.version_option(__version__, prog_name="harvester")(group)


def main() -> None:
    try:
        group(prog_name="harvester")
    except (HarvesterError, InputError, OSError) as raised:
        error = as_harvester_error(raised)
        click.echo(f"Error: {error}", err=True)
        sys.exit(error.exit_status)
