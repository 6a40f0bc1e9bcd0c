import logging
import re

# Also in its percent-encoded form, as in a `next` parameter.
_PRIVATE_LINK = re.compile(r"(/|%2F)k\1[^\s'\"]+", re.IGNORECASE)


class ScrubbingFormatter(logging.Formatter):
    """Cuts the secret out of every private link, in tracebacks too."""

    def format(self, record: logging.LogRecord) -> str:
        return _PRIVATE_LINK.sub("/k/[hidden]", super().format(record))
