"""Fight files in a few words."""

import json
from pathlib import Path

from combat.rules.fight_file import read_document, replay
from combat.services.transfer import fight_text
from combat.systems.base import referees

SYSTEMS = ("duel", "wolves", "shinobi")


def cases(*names):
    files = (Path(__file__).with_name("cases") / f"{name}.jsonl" for name in names)
    return [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]


def fight_file(system, *rounds, a=None, b=None, c=None, **more):
    """A fight of `a` and `b`, and of `c` if it is given."""
    sheets = {"a": a or {}, "b": b or {}} | ({} if c is None else {"c": c})
    fighters = [{"id": fighter, **sheet} for fighter, sheet in sheets.items()]
    return {"format": 1, "system": system, "fighters": fighters, "rounds": list(rounds), **more}


def replayed(document):
    saved = document if isinstance(document, bytes) else json.dumps(document).encode()
    return replay(read_document(saved), referees())


def play(system, *rounds, **setup):
    return replayed(fight_file(system, *rounds, **setup))


def after(system, *rounds, **setup):
    """The fighters by id, once every round has been resolved."""
    played = play(system, *rounds, **setup)
    assert not played.needs
    return played.state.by_id


def needs(played):
    return [(die.fighter, die.purpose, die.sides) for die in played.needs]


def told(played, kind):
    """The events of one kind, from all rounds."""
    return [event for each in played.rounds for event in each.events if isinstance(event, kind)]


def attack(target, **more):
    return {"do": "attack", "target": target, **more}


def strike(ours=6, theirs=1, **more):
    """A duel round in which only `a` attacks."""
    dice = {"a": {"agility": [ours]}, "b": {"agility": [theirs]}}
    return {"actions": {"a": attack("b")}, "dice": dice, **more}


def clash(reaction, agility=(6, 1), **more):
    """A duel round in which `a` and `b` attack each other."""
    dice = {
        fighter: {"reaction": [reaction[place]], "agility": [agility[place]]}
        for place, fighter in enumerate("ab")
    }
    return {"actions": {"a": attack("b"), "b": attack("a")}, "dice": dice, **more}


def hand(face):
    return {"age": [face], "experience": [face], "cunning": [face]}


def exchange(ours=2, theirs=1, **more):
    """A wolves round in which each of a fighter's dice shows the same face."""
    return {"dice": {"a": hand(ours), "b": hand(theirs)}, **more}


def turn(fighter, manoeuvre=None, **more):
    return {"fighter": fighter, "manoeuvre": manoeuvre or {"do": "nothing"}, **more}


def blow(face=100, damage="3", *, stat=None, **more):
    """A shinobi round in which only `a` attacks."""
    turns = [turn("a", attack("b", damage=damage, stat=stat)), turn("b")]
    return {"turns": turns, "dice": {"a": {"attack": [face]}}, **more}


def fight_document(encounter):
    """A stored fight's file, parsed."""
    return json.loads("".join(fight_text(encounter)))
