#!/usr/bin/env python3
"""Run Forumfight from a checkout. Needs only Python 3.11 or newer.

python3 run.py [--host H] [--port N] [--demo]   serve
python3 run.py start                            serve, and open the browser
python3 run.py test [pytest arguments]          run the tests
python3 run.py bench [arguments]                run the benchmarks
python3 run.py COMMAND [arguments]              any `forumfight` command, such as backup
"""

import hashlib
import io
import os
import signal
import subprocess
import sys
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
COMPILE_TRANSLATION = "import polib, sys; polib.pofile(sys.argv[1]).save_as_mofile(sys.argv[2])"


def main(arguments: "list[str]") -> None:
    if isinstance(sys.stderr, io.TextIOWrapper) and not sys.stderr.isatty():
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Forumfight needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    if not arguments or arguments[0].startswith("-"):
        arguments = ["serve", *arguments]
    module = {"test": "pytest", "bench": "bench"}.get(arguments[0])

    with one_at_a_time():
        make_environment()
        install("requirements-dev.txt" if module else "requirements.txt")
        compile_translations()
    if module:
        os.chdir(ROOT)
        become([str(PYTHON), "-m", module, *arguments[1:]])
    else:
        become([str(PYTHON), str(ROOT / "manage.py"), *arguments])


@contextmanager
def one_at_a_time() -> "Iterator[None]":
    """A second double click must not install into the folder that the first is filling."""
    import sqlite3  # Its lock works on every system, and ends with the process.

    try:
        lock = sqlite3.connect(ROOT / ".install.lock", timeout=1)
    except sqlite3.OperationalError:  # Nothing can be installed in a read-only folder.
        yield
        return
    waited = False
    while not lock.in_transaction:
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY":
                break
            if not waited:
                say("Waiting for the other window ...", "Ждём, пока закончит другое окно ...")
            waited = True
    try:
        yield
    finally:
        lock.close()


def make_environment() -> None:
    # It stops working when the Python that made it is removed, or on another computer.
    works = PYTHON.exists() and not subprocess.run([PYTHON, "-V"], capture_output=True).returncode
    # pip comes last, so an environment that has it was not interrupted half-way.
    if works and any(PYTHON.parent.glob("pip*")):
        return
    say("Making a Python environment in .venv ...", "Готовим окружение Python в папке .venv ...")
    try:
        venv.create(ENVIRONMENT, with_pip=True, clear=not works, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        say(
            f"{error}\nMove the folder to a place where you can write, such as your home folder.",
            "Перенесите папку туда, где вам можно создавать файлы, например в домашнюю.",
        )
        is_linux = sys.platform == "linux"
        sys.exit("On Debian and Ubuntu, install the python3-venv package first." if is_linux else 1)


def install(requirements: str) -> None:
    pins = b"".join(path.read_bytes() for path in sorted(ROOT.glob("requirements*.txt")))
    digest = hashlib.sha256(pins).hexdigest()
    stamp = ENVIRONMENT / f"{requirements}.installed"
    if stamp.exists() and stamp.read_text() == digest:
        return
    say(
        f"Installing {requirements}; this takes a few minutes, once ...",
        "Скачиваем библиотеки. Это несколько минут, и только в первый раз ...",
    )
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-r", str(ROOT / requirements)], stdout=sys.stderr):
        say(
            "The installation failed. Check the connection and run this again.",
            "Установить не получилось. Проверьте интернет и запустите ещё раз.",
        )
        sys.exit(1)
    stamp.write_text(digest)


def compile_translations() -> None:
    for source in (ROOT / "locale").rglob("*.po"):
        compiled = source.with_suffix(".mo")
        if not compiled.exists() or compiled.stat().st_mtime < source.stat().st_mtime:
            subprocess.check_call([PYTHON, "-c", COMPILE_TRANSLATION, source, compiled])


def become(command: "list[str]") -> None:
    """Hand over this process, so that Ctrl+C and a service manager's signals reach the server."""
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows cannot, but gives Ctrl+C to both. If this one took it, it would kill the server.
    for stop in signal.SIGINT, getattr(signal, "SIGBREAK", signal.SIGINT):
        signal.signal(stop, lambda *_signal: None)
    sys.exit(subprocess.call(command))


def say(english: str, russian: str) -> None:
    """In both, because the translations are not installed yet."""
    print(english, russian, sep="\n", file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
