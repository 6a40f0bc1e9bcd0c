import json
from collections.abc import Iterable
from itertools import chain, repeat
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import translation
from django.utils.translation import gettext as _

from combat.management.fight_files import REFUSED, replay_file
from combat.narration.builder import PostBuilder
from combat.narration.phrases import default_title
from combat.narration.storyteller import Storyteller
from combat.rules.fight_file import PlayedRound, Replay
from combat.rules.fingerprint import quoted_in
from combat.systems.base import system_behind
from forums.markup.dialects import DEFAULT_DIALECT, DIALECTS
from forums.markup.posts import publish
from forums.markup.style import PostStyle


class Command(BaseCommand):
    help = "Replay a fight file, and print it as a forum post or as the state after its last round."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file")
        parser.add_argument("--json", action="store_true", help="print the state as JSON")
        parser.add_argument("--markup", choices=DIALECTS, default=DEFAULT_DIALECT)
        parser.add_argument(
            "--language",
            choices=dict(settings.LANGUAGES),
            help="of the post (Russian by default) and of messages (English by default)",
        )
        parser.add_argument(
            "--wording",
            choices=["lively", "plain"],
            help="by default as the file has it, or else lively (plain for a file of 0.1.0)",
        )
        parser.add_argument(
            "--fingerprint", help="say which round of the file has this fingerprint"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with translation.override(options["language"] or "en"):
            replay = replay_file(options["file"])
            if options["fingerprint"]:
                self.stdout.write(_match(replay, options["fingerprint"]))
                return
        if options["json"]:
            self.stdout.write(json.dumps(replay.summary(), ensure_ascii=False))
            return
        with translation.override(options["language"] or "ru"):
            style = PostStyle(dialect=options["markup"])
            self.stdout.write(_post(replay, style, options["wording"]))


def _match(replay: Replay, quoted: str) -> str:
    digits = quoted_in(quoted)
    if digits is None:
        raise CommandError(
            _("A verification code looks like 1a2b-3c4d-5e6f-7a8b."), returncode=REFUSED
        )
    for number, fingerprint in enumerate(replay.fingerprints):
        if fingerprint.startswith(digits):
            if number == 0:
                return _("It matches the opening: the sheets have not been changed.")
            return _("It matches round %(number)s: nothing up to there has been changed.") % {
                "number": number
            }
    raise CommandError(_("No round of this fight has that code."))


def _told(replay: Replay, storyteller: Storyteller, wording: str | None) -> Iterable[PlayedRound]:
    if wording is None and replay.about.stories:
        return map(storyteller.retold, replay.told_rounds())
    usual = "lively" if replay.referee.setup.rules_version > 1 else "plain"
    return replay.rounds if (wording or usual) == "plain" else storyteller.each_told(replay.rounds)


def _post(replay: Replay, style: PostStyle, wording: str | None) -> str:
    setup, about = replay.referee.setup, replay.about
    fights = system_behind(replay.referee).fights
    builder = PostBuilder(
        referee=replay.referee,
        narrator_type=fights.narrator,
        style=style,
        title=about.title or setup.title or default_title(replay.start),
        veiled=True if about.hidden is None else frozenset(about.hidden),
    )
    storyteller = fights.storyteller(
        translation.get_language(), veiled=builder.veiled, seed=builder.title
    )
    told = _told(replay, storyteller, wording)
    rounds = zip(told, chain(about.words, repeat("")), strict=False)
    sections = builder.whole(replay.start, replay.start_fingerprint, rounds)
    if replay.needs:
        sections.append(builder.request(replay.waiting_state, needed=replay.needs, ahead=()))
    return "\n\n".join(part.source for part in publish(sections, style))
