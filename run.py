#!/usr/bin/env python3
"""Run Forumfight from a checkout. Needs only Python 3.11 or newer.

python3 run.py [--host H] [--port N] [--demo]   serve
python3 run.py test [pytest arguments]          run the tests
python3 run.py bench [arguments]                run the benchmarks
python3 run.py COMMAND [arguments]              any `forumfight` command, such as backup
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
COMPILE_TRANSLATION = "import polib, sys; polib.pofile(sys.argv[1]).save_as_mofile(sys.argv[2])"


def main(arguments: "list[str]") -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Forumfight needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    if not arguments or arguments[0].startswith("-"):
        arguments = ["serve", *arguments]
    module = {"test": "pytest", "bench": "bench"}.get(arguments[0])

    make_environment()
    install("requirements-dev.txt" if module else "requirements.txt")
    compile_translations()
    if module:
        os.chdir(ROOT)
        become([str(PYTHON), "-m", module, *arguments[1:]])
    else:
        become([str(PYTHON), str(ROOT / "manage.py"), *arguments])


def make_environment() -> None:
    # pip comes last, so an environment that has it was not interrupted half-way.
    if PYTHON.exists() and any(PYTHON.parent.glob("pip*")):
        return
    say("Making a Python environment in .venv ...")
    try:
        venv.create(ENVIRONMENT, with_pip=True, clear=not PYTHON.exists(), symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{error}\nOn Debian and Ubuntu, install the python3-venv package first.")


def install(requirements: str) -> None:
    pins = b"".join(path.read_bytes() for path in sorted(ROOT.glob("requirements*.txt")))
    digest = hashlib.sha256(pins).hexdigest()
    stamp = ENVIRONMENT / f"{requirements}.installed"
    if stamp.exists() and stamp.read_text() == digest:
        return
    say(f"Installing {requirements}; this takes a minute, once ...")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-r", str(ROOT / requirements)], stdout=sys.stderr):
        sys.exit("The installation failed. Check the connection and run this again.")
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
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
