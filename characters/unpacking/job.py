"""The inside of the process: a file on the standard input, and the result on the output."""

import sys
import warnings
from collections.abc import Callable
from contextlib import suppress

MAX_MEMORY = 140 * 2**20  # The interpreter's own code takes the rest of 150 MB.
MAX_PROCESSOR_SECONDS = 15
DECLINED = 3  # the exit status, with the cause on the standard output


class Declined(Exception):  # noqa: N818 - like a refusal, it is an answer and not a fault
    """The job would not or could not read the file. The server words it, in the user's language."""

    def __init__(self, cause: str, limit: str = "") -> None:
        super().__init__(cause, limit)
        self.cause, self.limit = cause, limit


def serve(job: Callable[[bytes], bytes]) -> None:
    warnings.simplefilter("ignore")  # A library's remarks on an upload are not for the log.
    if sys.platform == "linux":  # The others have no such caps, or do not hold to them.
        import resource

        caps = {resource.RLIMIT_DATA: MAX_MEMORY, resource.RLIMIT_CPU: MAX_PROCESSOR_SECONDS}
        for kind, cap in caps.items():
            with suppress(ValueError):  # The host has set a lower one.
                resource.setrlimit(kind, (cap, cap))
    try:
        sys.stdout.buffer.write(job(sys.stdin.buffer.read()))
        return
    except Declined as declined:
        cause = f"{declined.cause} {declined.limit}"
    except MemoryError:
        cause = "heavy"
    except Exception:  # Readers of pictures, zips and XML raise every kind on a damaged file.
        cause = "broken"
    print(cause)
    sys.exit(DECLINED)
