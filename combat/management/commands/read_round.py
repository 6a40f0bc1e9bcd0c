import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from combat.display.declared import in_words, players_controls
from combat.drafting.pasting import LEFT_OUT
from combat.drafting.preview import RoundPreview
from combat.drafting.proposal import Paste, Proposal
from combat.management.fight_files import REFUSED, replay_file
from combat.models import Draft, Encounter
from combat.reading.passages import posts_in
from combat.rules.fight_file import Replay
from forums.dice.paste import read_paste
from forums.errors import Refusal
from forums.management.posts_file import add_dice_key, text_of
from forums.records import Json
from forums.text import one_line


class Command(BaseCommand):
    help = "Read the declarations and dice for a fight's next round from its players' posts."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("fight", help="the fight file")
        parser.add_argument("posts", type=Path, help="the posts, as source or as page text")
        parser.add_argument("--json", action="store_true", help="print what is read as JSON")
        add_dice_key(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        replay = replay_file(options["fight"])
        if replay.state.is_over:
            cause = _("The fight is over, so it has no next round.")
            raise CommandError(one_line(f"{options['fight']}: {cause}"), returncode=REFUSED)
        try:
            text = text_of(options["posts"])
            if not text.strip():
                raise Refusal(_("The file is empty."))
            purposes = map(str, replay.state.vocabulary.purposes.values())
            rolls = read_paste(text, dice_key=options["dice_key"], purposes=purposes)
            paste = Paste(rolls, posts_in(text))
        except Refusal as refusal:
            cause = one_line(f"{options['posts']}: {refusal}")
            raise CommandError(cause, returncode=REFUSED) from refusal
        proposal = Proposal(next_round(replay), paste)
        if options["json"]:
            self.stdout.write(json.dumps(as_json(proposal), ensure_ascii=False))
        else:
            self.stdout.write("\n".join(_listing(proposal)))


def next_round(replay: Replay) -> RoundPreview:
    """Of a fight that is in no database. A round that waits for dice is read afresh."""
    state = replay.waiting_state
    encounter = Encounter(setup=replay.setup, round_count=state.rounds)
    vars(encounter).update(referee=replay.referee, current=state)
    return RoundPreview(encounter, Draft(encounter=encounter, number=state.rounds + 1))


def as_json(proposal: Proposal) -> Json:
    printed = proposal.preview.encounter.system.hints.printed
    fighters = {
        fighter: {key: value for key, value in printed(declared.answers).items() if value}
        for fighter, declared in proposal.reading.declared.items()
    }
    for pick in sorted(proposal.match.shown, key=lambda pick: pick.dice[0].index):
        first, *others = pick.dice
        own = fighters.setdefault(first.fighter, {})
        if others:
            dice = [[die.purpose, die.index] for die in pick.dice]
            own.setdefault("sums", []).append({"dice": dice, "total": pick.value})
        else:
            own.setdefault("dice", {}).setdefault(first.purpose, []).append(pick.value)
    certain = {fighter: said for fighter, said in fighters.items() if said}
    return {"fighters": certain, "questions": list(_questions(proposal))}


def _questions(proposal: Proposal) -> Iterator[str]:
    state, reading = proposal.preview.opening, proposal.reading
    for unsigned in reading.unsigned:
        yield _question(unsigned.author, unsigned.doubt.text, unsigned.words)
    for fighter, declared in reading.declared.items():
        name, words = state.by_id[fighter].name, " … ".join(declared.words)
        yield from (_question(name, doubt.text, words) for doubt in declared.doubts)
        if not (declared.answers or declared.doubts):
            yield _question(name, _("No declaration was found in the post."), words)
    for found in proposal.match.found:
        if found.chosen in {"", LEFT_OUT}:
            yield _question("", found.question or found.remark, found.roll)
    yield from proposal.warnings


def _question(name: str, text: str, words: str) -> str:
    return one_line(f"{name}: " * bool(name) + text + f" ({words})" * bool(words))


def _listing(proposal: Proposal) -> Iterator[str]:
    wording = proposal.preview.encounter.system.wording
    for ask in proposal.declared.table.fighters:
        if ask.fighter.id in proposal.declaring:
            answers = proposal.reading.declared[ask.fighter.id].answers
            said = [control for control in players_controls(ask) if control.question in answers]
            yield f"{ask.fighter.name}: {in_words(said, wording)}"
    for found in proposal.match.found:
        if found.chosen in found.options:
            yield f"{found.options[found.chosen]} — {found.value}"
    yield from (f"? {question}" for question in _questions(proposal))
