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
            stack.enter_context(spare_process())
            # Python would otherwise search all objects for cycles as it exits, a tenth of a short run.
            stack.callback(gc.freeze)
        from harvester import cli

        cli.main()


if __name__ == "__main__":
    main()
