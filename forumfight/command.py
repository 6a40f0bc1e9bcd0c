"""The `forumfight` command: Django's own, with ours added."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "forumfight.settings")
    arguments = sys.argv[1:] or ["help"]
    execute_from_command_line(["forumfight", arguments[0].replace("read-", "read_"), *arguments[1:]])
