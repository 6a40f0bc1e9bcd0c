"""The `forumfight` command: Django's own, with ours added."""

import io
import locale
import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError, connection
from django.utils import translation

from forumfight import data_folder, environment

# These run anywhere: with no database, and with no data folder.
STAND_ALONE = {"replay", "odds", "read_dice", "read_round", "help", "version"}
USAGE = """\
usage: {program} COMMAND [options]

  start         run on this computer, and open the browser
  serve         start the server (--host, --port, --demo)
  backup        save everything to one file; safe while serving
  restore       bring a backup back
  reset-link    print a link that sets a new password for an account
  replay        resolve a fight file and print the result
  odds          work out the chances of a fight
  read-dice     find the dice in pasted forum posts
  read-round    read a fight's next round from its players' posts

`{program} COMMAND --help` explains one. `{program} help` lists all, Django's included.
"""


def main() -> None:
    name, *options = sys.argv[1:] or ["--help"]
    if name in {"-h", "--help"}:
        print(USAGE.format(program=environment.command_name()), end="")
        return
    name = "version" if name == "--version" else name.replace("-", "_")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "forumfight.settings")
    # The odds multiply small matrices, on which a pool of threads only gets in its own way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Windows gives a redirected output a code page that may lack a post's letters and signs.
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        django.setup()
        translation.activate(_terminal_language())
        if name not in STAND_ALONE and "--help" not in options:
            data_folder.prepare()
        execute_from_command_line([environment.command_name(), name, *options])
    except KeyboardInterrupt:
        sys.exit(130)
    except ImproperlyConfigured as wrong:
        sys.exit(f"forumfight: {wrong}")
    except DatabaseError as error:
        if "--traceback" in options:
            raise
        setting = "FORUMFIGHT_DATA" if connection.vendor == "sqlite" else "DATABASE_URL"
        sys.exit(f"forumfight: the database that {setting} leads to has failed: {error}")


def _terminal_language() -> str:
    chosen = filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG")))
    code = (next(chosen, "") or _windows_language())[:2]
    return code if code in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE


def _windows_language() -> str:
    """Windows sets none of those variables."""
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""
