"""Fail if a string in the code has no Russian, or only a fuzzy one. Changes nothing."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ("forumfight", "combat", "characters", "forums", "templates", "locale")
CATALOGUE = "locale/ru/LC_MESSAGES/django.po"


def main() -> None:
    with tempfile.TemporaryDirectory() as copy:
        for name in SOURCES:
            shutil.copytree(ROOT / name, Path(copy, name))
        extract = [sys.executable, "-m", "django", "makemessages", "--locale=ru", "--verbosity=0"]
        subprocess.run(extract, cwd=copy, check=True)
        # Catches a translation that has lost or renamed a placeholder.
        subprocess.run(["msgfmt", "--check-format", CATALOGUE], cwd=copy, check=True)
        catalogue = polib.pofile(str(Path(copy, CATALOGUE)))
    lacking = [entry for entry in catalogue if not entry.obsolete and not entry.translated()]
    for entry in lacking:
        print(f"{entry.occurrences[0][0]}: no Russian for {entry.msgid!r}")
    print(f"{len(catalogue.translated_entries())} strings translated, {len(lacking)} not.")
    sys.exit(bool(lacking))


if __name__ == "__main__":
    main()
