"""Where the `harvester` command starts."""

import gc
import sys
from contextlib import ExitStack

from extractors.workers.processes import spare_process

# These always need a worker, which takes longer to start than the command does.
_READ_FILES = {"extract", "detect", "ocr", "split", "triage"}


def main() -> None:
    with ExitStack() as stack:
        if _READ_FILES.intersection(sys.argv[1:2]):
            stack.enter_context(spare_process(_likely_readers(*sys.argv[1:])))
            # Loading modules makes many objects and no garbage.
            gc.set_threshold(20_000)
            # Python would otherwise search all objects for cycles as it exits, a tenth of a short run.
            stack.callback(gc.freeze)
        from harvester import cli

        cli.main()


def _likely_readers(command: str, *arguments: str) -> list[str]:
    """A guess, which only decides when a module is loaded."""
    names_pdf = any(argument.lower().endswith(".pdf") for argument in arguments)
    return ["extractors.formats.pdf.reader"] if names_pdf and command in ("extract", "ocr") else []


if __name__ == "__main__":
    main()
