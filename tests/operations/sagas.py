"""A forum in which everything has happened once: every kind of row, and every kind of event."""

import random
from datetime import UTC, datetime
from unittest import mock

import characters.demo
from characters.applications.services import application_review
from characters.ledger.grants import Amount, grant_make, grant_reverse
from characters.models import Application
from characters.sheets.aftermath import DIES, SPARED
from characters.sheets.fighters import beast_fighter, character_fighter
from characters.sheets.portraits import picture_bytes
from characters.sheets.reading import Sheets
from characters.sheets.services import character_change, holder_store
from combat.checks.services import attempts_take_back
from combat.drafting.preview import RoundPreview
from combat.services import encounters, players, preamble, rolls, rounds
from combat.services.drafts import draft_of, draft_save, draft_type
from combat.services.encounters import Entrant
from combat.services.rolling_out import fight_roll_out
from combat.systems.custom.checks.dice import CheckDice
from combat.systems.custom.checks.ready import check_add_ready
from combat.systems.custom.checks.services import check_roll
from combat.systems.custom.publishing.services import system_publish
from combat.tournaments import services
from combat.tournaments.prizes import Prize
from forumfight.look.services import look_set
from tests.combat.systems.custom.files import everything
from tests.factories.characters import ApplicationFactory, CharacterFactory, extra_field
from tests.factories.combat import accept_outcome, correct
from tests.factories.forums import ForumFactory
from tests.factories.tournaments import make_tournament

THREAD = "https://forum.example.org/viewtopic.php?id=7"
HOUSE_RULES = {"duel": {"block": "always"}}
# Enough to outlast three rounds, whatever the dice.
TOUGH = {
    "duel": {"traits": [{"name": "Железная кожа", "health": 50}]},
    "wolves": {"wounds": 10},
    "shinobi": {"level": 20},
}
# What is declared in the first three rounds. A pasted sum stands for the dice in SUMS.
DECLARED = {
    "duel": [
        {"f1-move": "Ласточкин хвост", "f1-agility": "2", "f2-no_dodge": "on"},
        {"f2-do": "defend"},
        {"f2-do": "attack"},
    ],
    "wolves": [
        {"f1-move": "Прыжок с уступа"},
        {"f2-horror": "on", "die-f1-age-0": "5", "die-f1-experience-0": "5"}
        | {f"die-f2-{die}-0": "1" for die in ("age", "experience", "cunning", "horror")},
        {},
    ],
    "shinobi": [
        {"round-roll_order": "on", "f1-move": "Огненный лепесток", "f2-check": "agility"},
        {
            "f1-do": "wait",
            "f1-order": "1",
            "f1-trigger": "Она подойдёт",
            "f1-then": "attack",
            "f1-if": "Если ударят, подменюсь бревном",
            "f2-order": "2",
            "f2-side": "move",
            "f2-wait_f1": "on",
            "f2-if_f1": "on",
        },
        {"f1-do": "attack"},
    ],
}
SUMS = {"wolves": [{"fighter": "f1", "dice": [["age", 0], ["experience", 0]], "total": 7}]}


def make_saga(system, owner):
    forum = ForumFactory(
        owner=owner,
        name=f"Летопись «{system}»",
        description="Выдуманный форум.",
        system=system,
        language="ru",
        time_zone="Europe/Moscow",
        house_rules=HOUSE_RULES.get(system, {}),
        post_style={"layout": "detailed", "footer": "[i]{forum}[/i]"},
        url="https://forum.example.org/",
    )
    cast = characters.demo.populate(forum, owner)
    character_change(
        character=cast[0],
        user=owner,
        details={"notes": "Тайна\nв две строки", "profile_url": THREAD},
    )
    for extra in cast[2:]:  # One or two portraits keep a fixture small.
        character_change(character=extra, user=owner, details={"portrait": b""})
    _approve_an_application(forum, owner, picture_bytes(cast[0].portrait.name))
    banner = picture_bytes(cast[0].portrait.name)
    look_set(forum=forum, accent="#2b62b8", banner_part="top", banner=banner)
    _keep_a_ledger(forum, cast)
    dice = random.Random(system)
    with mock.patch.object(rolls, "random_face", lambda sides: dice.randint(1, sides)):
        _go_hunting(forum, cast)
        _eventful_fight(_start(forum, cast[0], cast[2], **TOUGH[system]), owner)
        _fight_to_the_end(_start(forum, cast[3], cast[2]), owner)
        _fight_on_links(_start(forum, cast[0], cast[1], **TOUGH[system]))
        _hold_tournaments(forum, cast)
    return forum


def make_later_saga(system, owner):
    """The same, and then a boss beats a player's character, whom the GM spares."""
    forum = make_saga(system, owner)
    victim = CharacterFactory(forum=forum, name="Смельчак")
    boss = beast_fighter(forum.beast_set.get(hidden=True)) | TOUGH[system] | {"extra_attacks": 2}
    entrants = [Entrant(character_fighter(victim) | TOUGH[system], "1", victim), Entrant(boss, "2")]
    terms = {term.name: True for term in forum.game_system.fights.terms}
    dice = random.Random(system)
    with mock.patch.object(rolls, "random_face", lambda sides: dice.randint(1, sides)):
        fight = encounters.encounter_create(forum=forum, entrants=entrants, terms=terms)
        _play(fight)
        _rule(fight, "f1", "change", pool=next(iter(fight.current.fighters[0].pools)), amount=-999)
        fight_roll_out(preview=_sheet(fight), on_death=SPARED)
    return forum


def make_defined_saga(owner):
    """A forum's own rules in two versions, with a fight under each, checks and tournaments."""
    rules = everything("in_turn")
    forum = ForumFactory(owner=owner, name="Свои правила", language="ru", definition=rules)
    cast = [CharacterFactory(forum=forum, name=name) for name in ("Берёза", "Вяз", "Дуб", "Ель")]
    _keep_a_ledger(forum, cast)
    dice = random.Random("custom")
    with mock.patch.object(rolls, "random_face", lambda sides: dice.randint(1, sides)):
        _go_hunting(forum, cast)
        _hold_tournaments(forum, cast)
        _play(_start(forum, cast[0], cast[1]))
        system_publish(
            forum=forum, definition=rules | {"name": "Вторая редакция"}, user=owner, after=1
        )
        _fight_to_the_end(_start(forum, cast[3], cast[2]), owner)
    return forum


def _go_hunting(forum, cast):
    hunt = check_add_ready(forum=forum, key="hunt")
    hunt.weekly_limit, hunt.open_to_players = 5, True
    hunt.save()
    for _time in range(2):
        dice = CheckDice(rest="server")
        entry = check_roll(check=hunt, characters=cast[:3], dice=dice, author="gm", words="Утро")
    attempts_take_back(entry=entry, attempts=entry.attempts.all()[:1], author="gm", reason="Спал")
    for character in cast[:3]:
        character.refresh_from_db()


def _hold_tournaments(forum, cast):
    """One is won by a fight and a walkover, and the other called off."""
    title = "champion" if forum.system == "wolves" else ""
    prize = Prize(place=1, title=title, amounts={"xf1": 3}, words="Слава")
    won = make_tournament(forum, [cast[3], cast[0], cast[1]], prizes=[prize])
    services.seat_withdraw(tournament=won, number=won.seats.get(slot=0).number)
    rounds.fight_end(encounter=won.fights.get(), winner="1", reason="")
    rained = make_tournament(forum, cast[:2], kind="round_robin", by_hand=())
    services.tournament_call_off(tournament=rained, reason="Ливень")


def _keep_a_ledger(forum, cast):
    extra_field(forum, "Родина", "choice", options=["Север", "Юг"], applicant_fills=True)
    coins = extra_field(forum, "Монеты")
    for amount in (5, 2):
        amounts = [Amount(character, coins.key, amount) for character in cast[:2]]
        grant = grant_make(forum=forum, amounts=amounts, cause="gm", author="gm", reason="Клад")
    grant_reverse(grant=grant, author="gm", reason="Описка")
    for character in cast[:2]:
        character.refresh_from_db()


def _approve_an_application(forum, owner, picture):
    application = ApplicationFactory(forum=forum, token=f"{forum.public_id}approved")
    sheet_data = Sheets(forum).read(application)
    application_review(
        application=application,
        details={"name": "Новенький", "comment": "Добро пожаловать!"},
        sheet_data=sheet_data,
        status=Application.Status.APPROVED,
        user=owner,
        version=None,
    )
    holder_store(application, sheet_data, {"portrait": picture})


def _start(forum, *fighters, **boons):
    entrants = [
        Entrant(character_fighter(character) | boons, str(side), character)
        for side, character in enumerate(fighters, start=1)
    ]
    return encounters.encounter_create(forum=forum, entrants=entrants, thread_url=THREAD)


def _sheet(fight, number=None):
    return RoundPreview(fight, draft_of(fight, number))


def _play(fight, typed=(), *, sums=()):
    draft = draft_of(fight)
    draft.sums += sums
    draft.pasted_posts = ["0123456789abcdef"] if sums else []
    draft_type(draft=draft, typed={"words": "Ветер гонит пыль. 🐺", **dict(typed)})
    rounds.round_roll_and_resolve(preview=_sheet(fight))


def _rule(fight, fighter, do, **details):
    ruling = {"fighter": fighter, "do": do, "reason": "Обвал", **details}
    preamble.ruling_add(encounter=fight, draft=draft_of(fight), ruling=ruling)


def _eventful_fight(fight, owner):
    forum = fight.forum
    first, second, third = DECLARED[forum.system]
    _play(fight, first, sums=SUMS.get(forum.system, []))
    rounds.round_mark_posted(encounter=fight, rounds=fight.log, url=f"{THREAD}#p1")
    _rule(fight, "f1", "roll", dice="2d6+1")
    _play(fight, second, sums=[{"fighter": "f1", "dice": [["free", 0], ["free", 1]], "total": 9}])

    roll = fight.rolls.filter(round=1).first()
    rolls.roll_replace(encounter=fight, roll=roll, reason="Кубик упал со стола", face=roll.face)
    correct(_sheet(fight, 1), reason="Не тот бросок", user=owner)

    bear = Entrant(beast_fighter(forum.beast_set.get(hidden=True)), "2")
    preamble.fighters_join(encounter=fight, draft=draft_of(fight), entrants=[bear])
    _rule(fight, "f2", "impose", effect={"kind": "lost_turn", "rounds": 3})
    _rule(fight, "f3", "impose", effect={"kind": "lost_turn", "rounds": 1})
    _play(fight, third)
    rounds.round_undo(encounter=fight, user=owner)
    _play(fight)

    pool = next(iter(fight.current.fighters[0].pools))
    _rule(fight, "f1", "change", pool=pool, amount=3)
    _rule(fight, "f2", "lift", name="Обвал")
    _rule(fight, "f3", "leave", how="fled")
    rounds.fight_end(encounter=fight, winner="1", reason="По уговору")


def _fight_to_the_end(fight, owner):
    fight_roll_out(preview=_sheet(fight), on_death=DIES)
    accept_outcome(fight, owner)


def _fight_on_links(fight):
    details = {
        "players_act": True,
        "deadline": datetime(2031, 5, 1, 18, tzinfo=UTC),
        "round_hours": 72,
        "notes": "Не забыть про засаду",
        "show_odds": True,
        "dice_thread_url": f"{THREAD}0",
    }
    _edited_post(fight)
    encounters.encounter_describe(encounter=fight, details=details)
    for participant in fight.participants.all():
        players.player_link_issue(character=participant.character)
    _declare(fight, "f1")
    _declare(fight, "f2")
    _play(fight)

    # The present round is half entered, and a correction of the first is under way.
    _declare(fight, "f1")
    players.declaration_return(
        readiness=players.readiness_of(fight), fighter="f1", comment="Уточните"
    )
    _rule(fight, "f2", "roll", dice="1d20")
    rolls.dice_roll_fields(preview=_sheet(fight), only=lambda die: die.purpose == "free")
    draft = draft_of(fight)
    field = next(field for field in _sheet(fight).die_fields if field.is_open)
    draft.values[field.name], draft.origins[field.name] = "1", [1, "pasted"]
    draft_save(draft=draft)
    draft_save(draft=draft_of(fight, 1))


def _edited_post(fight):
    fight.participants.filter(fighter="f1").update(accounts=["5"])
    fight.thread_posts.create(
        round=1,
        thread=7,
        number=101,
        in_dice_thread=True,
        url=f"{THREAD}#p101",
        account="5",
        author="Лиса",
        mask="Онива",
        posted_at=datetime(2026, 5, 1, 18, tzinfo=UTC),
        edited_at=datetime(2026, 5, 1, 19, tzinfo=UTC),
        text="Атакую.\n1d6 = 2",
        doubt="shared",
        is_taken=True,
        fighters=["f1"],
        change="edited",
        changed_text="Атакую.\n1d6 = 6",
        needs_notice=True,
    )


def _declare(fight, fighter):
    readiness = players.readiness_of(fight)
    players.player_declare(
        readiness=readiness,
        fighter=fighter,
        values={},
        post_url=f"{THREAD}#{fighter}",
        roll_for_me=True,
    )
