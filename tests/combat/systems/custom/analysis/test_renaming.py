import random
from copy import deepcopy

import pytest

from combat.systems.custom.analysis import lookup
from combat.systems.custom.analysis.renaming import check_free, identified, renamed
from combat.systems.custom.analysis.uses import uses_of
from combat.systems.custom.rules.events import Outcome, facts_of
from combat.systems.custom.rules.faults import found_at
from combat.systems.custom.rules.names import word_key
from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.rules.sites import sites_of
from forums.errors import Refusal
from tests.combat.helpers import replayed
from tests.combat.systems.custom.files import NAMES, definition, system, worked_cases

NEW_NAMES = [
    "мощь",
    "Ёмкий запас",
    "two-handed",
    "max",
    "d",
    "x 2",
    "если",
    "урон",
    "attack",
    "luck",
]
NEW_TITLES = ['the "Fang"', "«Коготь»", '"a" и «b»', "1,5", "цель", "a = b", "hit"]
STEPS = ("actions", 0, "steps")


def everything(source):
    lists = [("actions",), *((*part.path, "options") for part in lookup.parts(source))]
    titled = [thing for path in lists for thing in lookup.things(source, path)]
    return [*lookup.parts(source), *titled]


def translated(fight, new):
    """The same fight in the new names."""
    old = fight["definition"]
    names = {thing.path: lookup.named_at(new, thing.path).name for thing in everything(old)}
    paths = {word_key(thing.name): thing.path for thing in lookup.parts(old)}

    def titled(path, name):
        return next(names[t.path] for t in lookup.things(old, path) if t.key == word_key(name))

    def entry(path, given):
        if isinstance(given, list):
            return [entry(path, each) for each in given]
        return titled((*path, "options"), given) if isinstance(given, str) else given

    def entries(given):
        found = {paths[word_key(name)]: value for name, value in given.items()}
        return {names[path]: entry(path, value) for path, value in found.items()}

    fight = deepcopy(fight) | {"definition": new}
    for fighter in fight["fighters"]:
        fighter |= {key: entries(fighter.get(key, {})) for key in ("sheet", "start")}
    purposes = {t.name: lookup.named_at(new, t.path).name for t in lookup.rolls(old)}
    for each in fight["rounds"]:
        for turn in each["turns"].values():
            turn["inputs"] = entries(turn.get("inputs", {}))
            for deed in turn.get("actions", ()):
                deed["do"] = titled(("actions",), deed["do"])
        each["dice"] = {
            fighter: {purposes.get(purpose, purpose): faces for purpose, faces in dice.items()}
            for fighter, dice in each.get("dice", {}).items()
        }
    return fight


def course(fight):
    played = replayed(fight)
    facts = [fact for each in played.rounds for event in each.events for fact in facts_of(event)]
    fighters = played.state.by_id.values()
    return (
        [fact.word for fact in facts if isinstance(fact, Outcome)],
        [(f.levels, f.out_as, [turns for _name, turns in f.conditions]) for f in fighters],
        [(die.fighter, die.sides) for die in played.needs],
    )


def shuffled(source, rng):
    things = everything(source)
    for thing in rng.choices(things, k=2 * len(things)):
        try:
            source = renamed(
                source, thing.path, rng.choice(NEW_TITLES if thing.is_quoted else NEW_NAMES)
            )
        except Refusal as refusal:
            assert "is taken" in str(refusal)  # noqa: PT017
    # A fight file gives dice by the roll's name, so namesakes are renamed alike.
    for roll in lookup.rolls(source):
        source = renamed(source, roll.path, f"{roll.name} 2")
    return source


@pytest.mark.parametrize("name", NAMES)
def test_the_worked_fights_go_alike_after_random_renamings(name):
    rng, old = random.Random(name), definition(name)
    fights = [
        case["fight"] for case in worked_cases() if case["system"] == name and "replay" in case
    ]
    assert fights
    for fight in fights[:4]:
        new = shuffled(old, rng)
        assert course(translated(fight, new)) == course(fight)
        identities = [
            [
                found_at(each, (*t.path, "id")) or lookup.named_at(each, t.path).key
                for t in everything(old)
            ]
            for each in (old, new)
        ]
        assert identities[0] == identities[1]
    assert old == definition(name)


@pytest.mark.parametrize("name", NAMES)
def test_the_lookup_finds_every_formula_that_the_rules_do(name):
    source = definition(name)
    sites = {site.path for site in sites_of(ruleset_of(source).definition)}
    assert dict(lookup.formulas(source)).keys() == {p for p in sites if lookup.text_at(source, p)}


@pytest.mark.parametrize(
    ("formula", "name", "expected"),
    [
        ("( Сила )*(2+цель . сила)", "грубая мощь", "( грубая_мощь )*(2+цель . грубая_мощь)"),
        ("(сила)к6 + силач", "мощь", "(мощь)к6 + силач"),
        ("max(сила,2)", "удар 1", "max(удар_1, 2)"),
        ("сила + (сила ? ", "мощь", "мощь + (мощь ? "),
        ('ранг = "сила"', "мощь", 'ранг = "сила"'),
    ],
)
def test_only_the_name_changes_in_a_formula_even_one_that_does_not_parse(formula, name, expected):
    source = system({"roll": "blow", "formula": formula}, stats=[{"name": "сила"}])
    assert found_at(renamed(source, ("stats", 0), name), (*STEPS, 0, "formula")) == expected


def test_a_function_of_the_same_name_is_left_alone():
    source = system(stats=[{"name": "max"}], budget="max(max; 2)")
    assert renamed(source, ("stats", 0, "name"), "top")["budget"] == "max(top; 2)"


def test_an_option_is_renamed_only_where_its_own_choice_is_compared():
    choices = [{"name": name, "options": [{"name": "fire"}]} for name in ("clan", "gift")]
    source = system(
        choices=choices, budget='("fire") != (target.clan) or gift = "fire" or clan=«fire»'
    )
    draft = renamed(source, ("choices", 0, "options", 0), 'the "Red"')
    assert draft["budget"] == '(«the "Red"») != (target.clan) or gift = "fire" or clan=«the "Red"»'
    assert ruleset_of(draft)
    with pytest.raises(Refusal, match="every kind of quotation mark"):
        renamed(source, ("choices", 0, "options", 0), '"»”“')


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("HEALTH", "is taken: pool “health”"),
        ("blow", "is taken: action “attack”, step 1"),
        ("d6", "reads as a die"),
        ("цель", "meaning of its own"),
        (" ", "Give it a name"),
        ("x" * 81, "at most 80"),
    ],
)
def test_a_name_that_is_taken_or_illegal_is_refused(name, cause):
    source = system({"roll": "blow", "formula": "d6"}, stats=[{"name": "might"}])
    with pytest.raises(Refusal, match=cause):
        renamed(source, ("stats", 0), name)
    with pytest.raises(Refusal, match=cause):
        check_free(source, ("values", 0), name)


def test_renaming_back_leaves_no_id():
    source = definition("percent-and-armour")
    there = renamed(source, ("pools", 0), "жизнь")
    assert there["pools"][0]["id"] == "здоровье"
    assert renamed(there, ("pools", 0), "здоровье") == source


def test_a_new_thing_gets_an_id_only_if_its_name_was_anothers():
    draft = renamed(system(stats=[{"name": "might"}]), ("stats", 0), "power")
    draft["stats"] += [{"name": "might"}, {"name": "wit"}]
    draft = identified(identified(draft, ("stats", 1)), ("stats", 2))
    assert [stat.identity for stat in ruleset_of(draft).definition.stats] == [
        "might",
        "might#2",
        "wit",
    ]


def test_renaming_one_of_two_twins_mends_the_draft():
    source = system(stats=[{"name": "might"}, {"name": "might"}], budget="might")
    assert ruleset_of(renamed(source, ("stats", 1), "wit")).definition.budget.text == "might"


def test_a_roll_is_renamed_only_as_far_as_it_is_known():
    inner = [{"roll": "x", "formula": "x + d4"}, {"lose": "health", "amount": "x"}]
    source = system(
        {"roll": "x", "formula": "d6"},
        {"roll": "x", "formula": "d8", "by": "target"},
        {"on": "x - target.x", "table": [{"from": "1", "then": inner}]},
        {"lose": "health", "amount": "natural(x)"},
    )
    formulas = dict(lookup.formulas(renamed(source, (*STEPS, 0), "y")))
    assert [text for path, text in formulas.items() if path[0] == "actions"] == [
        *("d6", "d8", "y - target.x", "1", "y + d4", "x", "natural(y)")
    ]


def test_two_rolls_that_one_word_reads_are_renamed_together():
    source = system(
        {"roll": "x", "formula": "d6"},
        {"roll": "x", "formula": "d8", "by": "target"},
        {"roll": "sum", "formula": "x + 1", "by": "both"},
    )
    draft = renamed(source, (*STEPS, 0), "y")
    assert [roll.name for roll in lookup.rolls(draft)] == ["y", "y", "sum"]


@pytest.mark.parametrize(("place", "name"), [(0, "y"), (1, "x")])
@pytest.mark.parametrize("by", ["actor", "target"])
def test_a_roll_never_captures_another(place, name, by):
    source = system(
        {"roll": "x", "formula": "d6"},
        {"roll": "y", "formula": "d8", "by": by},
        {"lose": "health", "amount": "x - y"},
    )
    with pytest.raises(Refusal, match="mix them up: action “attack”, step 3, amount"):
        renamed(source, (*STEPS, place), name)


def test_uses_are_named_in_words():
    source = definition("percent-and-armour")
    assert {use.words for use in uses_of(source, ("pools", 0))} == {
        "Way of going out 1, when: здоровье <= 0",
        "Pool “защита”, where the rest is lost from",
    }
    assert [use.path for use in uses_of(source, ("values", 1))] == [
        ("pools", 1, "max"),
        ("choices", 0, "options", 2, "gives", "броня"),
    ]


def test_what_goes_with_a_thing_is_no_use_of_it():
    source = definition("counters-and-crits")
    assert uses_of(source, ("actions", 0)) == []
    assert len(uses_of(source, ("actions", 1))) == 1
    assert uses_of(source, (*STEPS, 1)) == uses_of(source, ("out", 0)) == []
