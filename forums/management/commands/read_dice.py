import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from forums.dice.paste import read_paste
from forums.dice.reading import PastedRoll, Reading, describe
from forums.errors import Refusal
from forums.management.posts_file import add_dice_key, text_of
from forums.text import one_line


class Command(BaseCommand):
    help = "Find the dice rolls in forum posts saved as a text file."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the posts, as source or as page text")
        parser.add_argument("--json", action="store_true", help="print rolls and warnings as JSON")
        add_dice_key(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            reading = read_paste(text_of(options["file"]), dice_key=options["dice_key"])
        except Refusal as refusal:
            raise CommandError(one_line(f"{options['file']}: {refusal}"), returncode=2) from refusal
        if options["json"]:
            rolls = [_as_json(roll) for roll in reading.rolls]
            self.stdout.write(json.dumps({"rolls": rolls, "warnings": reading.warnings}))
        else:
            self.stdout.write("\n".join(_listing(reading)))


def _as_json(roll: PastedRoll) -> dict[str, object]:
    shown: dict[str, object] = {"sides": roll.sides, "faces": roll.faces}
    return shown if roll.faces else {**shown, "total": roll.total}


def _listing(reading: Reading) -> Iterator[str]:
    for roll in reading.rolls:
        yield " — ".join(filter(None, [roll.author, roll.label, describe(roll)]))
    for warning in reading.warnings:
        yield f"! {warning}"
