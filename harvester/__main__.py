"""Where the `harvester` command starts."""

import gc
import sys
from contextlib import ExitStack

from extractors.workers.processes import spare_process

# These always need a worker, which takes longer to start than the command does.
_READ_FILES = {"extract", "detect", "ocr", "split", "triage"}
_PDF_READER = "extractors.formats.pdf.reader"


def main() -> None:
    with ExitStack() as stack:
        if _READ_FILES.intersection(sys.argv[1:2]):
            names_pdf = any(argument.lower().endswith(".pdf") for argument in sys.argv)
            stack.enter_context(spare_process([_PDF_READER] if names_pdf and sys.argv[1] != "detect" else []))
            # Loading modules makes many objects and no garbage.
            gc.set_threshold(20_000)
            # Python would otherwise search all objects for cycles as it exits, a tenth of a short run.
            stack.callback(gc.freeze)
        from harvester import cli

        cli.main()


if __name__ == "__main__":
    main()
