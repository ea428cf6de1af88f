"""The entry point of the process that parses PDFs."""

import signal
import sys
from contextlib import suppress
lazy import resource

from sota_tracker.errors import SotaError, UnreadableError
from sota_tracker.tables.parse.paper import ParsedPaper
lazy from sota_tracker.tables.parse.pdf.document import parse_pdf

TIMEOUT_SECONDS = 300
MAX_MEMORY_BYTES = 2 << 30


def parse_with_limits(content: bytes, url: str) -> ParsedPaper:
    """Ends the calling process at a limit, since PDFium cannot be interrupted."""
    if sys.platform != "win32":
        signal.alarm(TIMEOUT_SECONDS)
        with suppress(ValueError):  # the hard limit is already lower
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    try:
        return parse_pdf(content, url)
    except SotaError:
        raise
    except Exception as error:  # would otherwise end the worker with a traceback
        raise UnreadableError(
            f"{url}: the PDF parser failed with {type(error).__name__}: {error}. "
            "If the file opens in a PDF viewer, report this to the maintainers."
        ) from None
