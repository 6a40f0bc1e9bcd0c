"""Starting `forumfight serve` again and again. Each is forked after the imports, which are slow."""

import io
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def restarts(site):
    """Yield a function that starts a server, and returns its process id and its address."""

    def start():
        print(file=parent.stdin, flush=True)
        pid = int(parent.stdout.readline())
        while not (ready := re.search(r"running at (\S+)/", line := parent.stdout.readline())):
            assert line, f"The server did not start:\n{site.log.read_text()}"
        return pid, ready[1]

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        site.log.open("a") as log,
        subprocess.Popen(
            [sys.executable, "-m", __name__, "serve", "--port=0"],
            stderr=log,
            **pipes,
            **site.place({"PYTHONPATH": os.pathsep.join(sys.path)}),
        ) as parent,
    ):
        yield start


def fork_on_request():
    import django
    from django.core.management import call_command, load_command_class

    from forumfight.command import main

    os.environ.update(DJANGO_SETTINGS_MODULE="forumfight.settings", OPENBLAS_NUM_THREADS="1")
    django.setup()
    call_command("check", stdout=io.StringIO())
    load_command_class("forumfight", "serve")
    requested = sys.stdin.readline()
    while requested:
        if not (server := os.fork()):
            print(os.getpid(), flush=True)
            try:
                main()
            finally:
                os.kill(os.getppid(), signal.SIGTERM)  # It failed to start: end the test's wait.
        requested = sys.stdin.readline()
        os.kill(server, signal.SIGKILL)
        os.waitpid(server, 0)


if __name__ == "__main__":
    fork_on_request()
