"""Fail if a string in the code has no Russian, or only a fuzzy one. Changes nothing."""

import ast
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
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
    known = {entry.msgid for entry in catalogue if not entry.obsolete}
    missed = [(path, text) for path, text in in_f_strings() if text not in known]
    for path, text in missed:
        print(f"{path}: xgettext cannot see {text!r} inside an f-string")
    sys.exit(bool(lacking or missed))


def in_f_strings() -> Iterator[tuple[Path, object]]:
    for path in (path for name in SOURCES for path in (ROOT / name).rglob("*.py")):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        for node in (
            each for top in nodes if isinstance(top, ast.JoinedStr) for each in ast.walk(top)
        ):
            match node:
                case ast.Call(func=ast.Name(id="_"), args=[ast.Constant(value=text)]):
                    yield path.relative_to(ROOT), text


if __name__ == "__main__":
    main()
