"""With this folder on PYTHONPATH, the workers' reader of plain text calls the stand-in that a file names."""

import signal
import sys

if "extractors.workers.worker" in " ".join(sys.orig_argv):
    from extractors.formats.textual import text
    from tests.extractors import stand_ins

    # Tests that a script runs in the background inherit deafness to Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    real_read = text.read

    def read(file, *others):
        name, *arguments = file.read_text().split()
        if stand_in := getattr(stand_ins, name, None):
            stand_in(*arguments)
        return real_read(file, *others)

    text.read = read
