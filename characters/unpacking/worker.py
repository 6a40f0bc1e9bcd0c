"""Starting a job's process, one at a time."""

import os
import subprocess
import sys
import threading

from django.utils.translation import gettext as _

from characters.unpacking.job import DECLINED, Declined
from forums.errors import Refusal

MAX_SECONDS = 30
PLACE_WAIT_SECONDS = 1

_running = threading.Lock()
# One file is unpacked and two wait, which leaves the server's other threads to the pages.
places = threading.BoundedSemaphore(3)


def unpack(job: str, saved: bytes) -> bytes:
    """What a module of this package makes of the file.

    Beside the job's own causes, it is declined as "heavy" past a cap, and otherwise as "broken".
    """
    if not places.acquire(timeout=PLACE_WAIT_SECONDS):
        raise Refusal(_("The server is busy with other files. Send yours again in a minute."))
    try:
        with _running:
            done = subprocess.run(
                [sys.executable, "-P", "-m", f"{__package__}.{job}"],
                input=saved,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                timeout=MAX_SECONDS,
            )
    except subprocess.TimeoutExpired as error:
        raise Declined("heavy") from error
    finally:
        places.release()
    if done.returncode == DECLINED:
        raise Declined(*done.stdout.decode().split())
    if done.returncode:
        raise Declined("heavy" if done.returncode < 0 else "broken")  # below zero, it was killed
    return done.stdout
