"""What an exception in a pipeline means for its document."""

import logging
from concurrent.futures import BrokenExecutor

from extractors import tasks
from extractors.errors import ExtractionError
from harvester.crawling.services.control import Control
from harvester.errors import HarvesterError
from harvester.items import Failed, Job, Postponed, Verdict

logger = logging.getLogger(__name__)


def verdict_on(job: Job, error: BaseException, control: Control) -> Verdict:
    """A fault of the machine is not the document's, and ends the run."""
    if isinstance(error, Verdict):
        return error
    if isinstance(error, Exception) and not control.is_stopping:
        if isinstance(error, HarvesterError | ImportError | BrokenExecutor) or not tasks.is_fault_of_the_file(
            error
        ):
            control.abort(error)
        else:
            if not isinstance(error, ExtractionError | OSError):
                logger.error("%s met an unforeseen error.", job.entry.id, exc_info=error)
            return Failed(tasks.explain(error))
    return Postponed("The run was stopped.")
