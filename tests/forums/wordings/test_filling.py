import pytest

from forums.errors import Refusal
from forums.names import Name
from forums.wordings.filling import Piece, filled, next_filled, text_of
from forums.wordings.placeholders import Placeholder, check_wording

KNOWN = {"actor": Name("Искра Хоно", "f", "Искра"), "target": Name("Валун", "m"), "result": "−5"}
UNKNOWN = {"actor": Name("Искра"), "target": Name("Валун")}


@pytest.mark.parametrize(
    ("wording", "sentence"),
    [
        ("{кто} бьёт {цель:вин} {чем}: {итог}", "Искра бьёт Валуна: −5."),
        ("{actor} бьёт {Target: acc}!", "Искра бьёт Валуна!"),
        ("удар {кто:род} ({исход}), и {цель:упал|упала} {цель}", "Удар Искры, и упал Валун."),
        ("{кто} бьёт {чем}: {итог}, {исход}", "Искра бьёт: −5."),
        ("{кто} бьёт: {исход}, и всё", "Искра бьёт, и всё."),
        ("{кто} бьёт {чем} — {исход}.", "Искра бьёт."),
        ("{кто} ждёт ({чем}): «{исход}»", "Искра ждёт."),
        ("{кто} бьёт — {исход} ({итог})", "Искра бьёт (−5)."),
        ("{чем} бьёт {кто}", "Бьёт Искра."),
        ("{кто} {чем} бьёт «{прием}»", "Искра бьёт."),
        ("{кто} пишет {0.__class__} и %(name)s", "Искра пишет {0.__class__} и %(name)s."),
    ],
)
def test_a_wording_becomes_a_whole_sentence(wording, sentence):
    assert text_of(filled(wording, KNOWN)) == sentence


def test_names_are_told_apart_and_never_read_as_placeholders():
    assert filled("{actor} bites", {"actor": Name("{target}")}) == (
        Piece("{target}", "actor"),
        Piece(" bites."),
    )


def test_a_wording_that_would_be_ungrammatical_is_passed_over():
    wordings = ["{кто} бьёт {цель:вин}", "{кто} бьёт", "{кто} {кто:попал|попала}", "{цель} ждёт"]
    turns = [next_filled(wordings, UNKNOWN, after)[0] for after in range(4)]
    assert turns == [1, 3, 3, 1]
    assert [next_filled(wordings, KNOWN, after)[0] for after in range(4)] == [1, 2, 3, 0]
    assert next_filled(["{цель} ждёт"], {"actor": Name("Искра")}, 0) is None


@pytest.mark.parametrize(
    ("wording", "cause"),
    [
        ("{who} bites", "no placeholder {who}. You can use {actor}, {result}."),
        ("{target} falls", "no placeholder {target}"),
        ("{actor:vocative}", "no placeholder {actor:vocative}"),
        ("{result:gen}", "no placeholder {result:gen}"),
        ("{actor bites", "lacks its pair"),
        ("a" * 301, "at most 300"),
    ],
)
def test_a_slip_is_named(wording, cause):
    with pytest.raises(Refusal) as refusal:
        check_wording(wording, {"actor", "result"}, "en")
    assert cause in str(refusal.value)


def test_a_placeholder_is_written_in_either_language():
    assert Placeholder("target", "acc").written("ru") == "{цель:вин}"
    assert Placeholder("actor", agreeing=("his", "her")).written("en") == "{actor:his|her}"
    assert Placeholder("actor").written("en") == "{actor}"
