import logging
import re

# Also in its percent-encoded form, as in a `next` parameter.
_PRIVATE_LINK = re.compile(r"(/|%2F)k\1[^\s'\"]+", re.IGNORECASE)


class ScrubbingFormatter(logging.Formatter):
    """Cuts the secret out of every private link, in tracebacks too."""

    def format(self, record: logging.LogRecord) -> str:
        return _PRIVATE_LINK.sub("/k/[hidden]", super().format(record))


def is_fault(record: logging.LogRecord) -> bool:
    """A busy lane and a full quota are answers, and one account could fill the log with them."""
    return bool(record.exc_info) or getattr(record, "status_code", None) not in {503, 507}
