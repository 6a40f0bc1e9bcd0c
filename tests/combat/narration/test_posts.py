import itertools
import random
import re

import pytest
from django.utils import translation

from combat.drafting.preview import RoundPreview
from combat.services.drafts import draft_of
from forums.dice.paste import read_paste
from forums.dice.rollers import ROLLERS
from forums.markup.dialects import DIALECTS
from forums.markup.posts import publish
from tests.combat.gm_page import HIT, dice
from tests.combat.helpers import SYSTEMS, blow, exchange, play, strike
from tests.combat.random_fights import RandomFight
from tests.combat.rules.posts import builder_of, post_of
from tests.markup_checks import awkward_name, check_post, skeleton

SAMPLE = """\
[b]Раунд 1. Онива попадает. Рюга получает 4 единицы урона.[/b]
[b]Онива[/b] — здоровье 18/18, серия 1 из 3
[b]Рюга[/b] — здоровье 10/14, +1 к реакции на следующую попытку
[spoiler="Подсчёт"]Реакция 4 против 3: перевес 1. Онива: 5 + 1 = 6. Рюга: 2. Бьёт Онива.
Ловкость 4 против 2: перевес 2. Онива: 2 + 2 = 4. Рюга: 2. Попадание.
Урон: сила 4.
[url="""
LAYOUTS = ("compact", "detailed", "table")


def russian_post(played):
    return post_of(played, language="ru")


def test_a_post_is_in_its_forums_language_whatever_the_gms_screen_uses(open_gm_page):
    page = open_gm_page(language="ru", post_style={"plain": True}).resolve(HIT)
    assert page.posts["result"].startswith(SAMPLE)
    assert "Рюга takes 4 damage." in page.text


@pytest.mark.parametrize(
    ("count", "damage", "wounds"),
    [(1, "единицу", "рана"), (2, "единицы", "раны"), (5, "единиц", "ран"), (21, "единицу", "рана")],
)
def test_russian_plurals_are_right(count, damage, wounds):
    a = {"traits": [{"damage": count}]}
    assert f"получает {count} {damage} урона" in russian_post(play("duel", strike(), a=a))
    assert f"получает {count} {damage} урона" in russian_post(play("shinobi", blow(99, str(count))))
    bitten = play("wolves", *[exchange()] * count, b={"wounds": 100})
    assert f"{count} {wounds} из 100" in russian_post(bitten)


@pytest.mark.parametrize(
    ("layout", "tags"),
    [("compact", {"spoiler"}), ("detailed", {"spoiler"}), ("table", {"spoiler", "table"})],
)
def test_each_layout_tells_the_same_round_in_its_own_way(open_gm_page, layout, tags):
    post = open_gm_page(post_style={"layout": layout}).resolve(HIT).posts["result"]
    assert set(re.findall(r"\[/(spoiler|table)\]", post)) == tags
    assert "health 10/14" in post
    assert ("Онива: 5 + 1" in post.partition("[spoiler")[0]) == (layout == "detailed")
    assert "Онива: 5 + 1" in post


def test_the_forums_own_wording_frames_the_post_and_the_gms_words_keep_their_tags(open_gm_page):
    style = {"header": "From {forum}", "footer": "End of {round}", "headline": "Turn {round}!"}
    gm_page = open_gm_page(name="The Keep", post_style=style)
    post = gm_page.resolve(HIT | {"words": "[i]Steel rings.[/i]"}).posts["result"]
    parts = ["From The Keep", "Turn 1!", ": -4.", "[i]Steel rings.[/i]", "End of 1"]
    assert sorted(parts, key=post.index) == parts


def frames(played):
    """Each kind of post, with every placeholder in its header and its footer."""
    frame = "{forum}/{fight}/{fighters}/{round}/{outcome}"
    builder = builder_of(played.referee, header=frame, footer=frame)
    mark, last = played.fingerprints[-1], played.rounds[-1]
    notice = {"number": 1, "reason": "", "outdated": {}, "fingerprint": mark}
    return builder, {
        "opening": [builder.opening(played.start, mark)],
        "round": [builder.round(last)],
        "preview": [builder.preview(last)],
        "whole": builder.whole(played.start, mark, [(each, "") for each in played.rounds]),
        "request": [builder.request(played.state, needed=(), ahead=())],
        "correction": [builder.correction(state=played.state, **notice)],
    }


@pytest.mark.parametrize(
    ("kind", "last", "filled"),
    [
        ("opening", strike(), "1/The fight begins."),
        ("round", strike(), "2/a hits. b takes 1 damage."),
        ("preview", strike(), "2/a hits. b takes 1 damage."),
        ("whole", strike(), "2/a hits. b takes 1 damage."),
        ("whole", {"ending": {"winner": "a"}}, "2/The fight is over: a wins."),
        ("request", strike(), "3/The round is not played yet."),
        ("correction", strike(), "1/Correction to round 1."),
    ],
)
def test_every_placeholder_is_filled_in_every_kind_of_post(kind, last, filled):
    with translation.override("en"):
        builder, posts = frames(play("duel", strike(1, 6), last))
        [part] = publish(posts[kind], builder.style)
    header, *_body, footer = part.source.replace("\N{WORD JOINER}", "").splitlines()
    assert header == footer == f"Keep/Fight/a — b/{filled}"


def test_a_footer_has_the_outcome_even_when_it_is_too_long_for_a_headline():
    defences = {fighter: {"do": "defend"} for fighter in "abc"}
    with translation.override("en"):
        builder, posts = frames(play("duel", {"actions": defences}, c={}))
        [part] = publish(posts["round"], builder.style)
    assert part.source.endswith("a defends. b defends. c defends.")


def test_a_name_with_tags_stays_text(open_gm_page):
    post = open_gm_page("duel", {"name": "[b]Ёж[/b]"}, {"name": "Уж"}).page.posts["opening"]
    assert "[b]Ёж" not in post
    assert "[b]Ёж[/b]" in post.replace("\N{WORD JOINER}", "")


def test_who_must_roll_what_names_the_missing_dice_and_offers_rolling_ahead(gm_page):
    now, ahead = gm_page.type(dice(f1_reaction=5)).posts["request"].split("To save a day")
    assert ("Онива" in now, "Рюга" in now, "reaction" in now) == (False, True, True)
    assert "[b]Онива[/b] and [b]Рюга[/b] — 1d6 for agility each." in ahead


@pytest.mark.parametrize("roller", ["", *ROLLERS])
def test_who_must_roll_what_never_holds_a_live_dice_tag(roller):
    played = play("wolves", {})
    for dialect in DIALECTS:
        builder = builder_of(played.referee, dialect=dialect, roller=roller)
        request = builder.request(played.state, needed=played.needs[:3], ahead=played.needs[3:])
        [part] = publish([request], builder.style)
        assert not re.search(r"\[/?(dice|roll|wrap|dohtml)", part.source, re.IGNORECASE)
        assert not read_paste(part.source).rolls


def test_a_long_fight_is_split_between_rounds():
    played = play("duel", *[strike(1, 6)] * 12)
    builder = builder_of(played.referee, limit=1_000)
    rounds = ((each, "") for each in played.rounds)
    parts = publish(builder.whole(played.start, played.start_fingerprint, rounds), builder.style)
    assert len(parts) > 1
    assert sum(part.source.count("[b]Round ") for part in parts) == 12
    for part in parts:
        check_post(part, "mybb-ru")
        assert part.source.count("[b]Round ") == part.source.count("[/spoiler]")


def posts_of(system, seed, text):
    """A random fight's posts in every dialect, in turn in each layout and language."""
    encounter = RandomFight(system, random.Random(seed), text).play(3)
    rounds = [(stored.played, "") for stored in encounter.log]
    preview = RoundPreview(encounter, draft_of(encounter))
    looks = itertools.cycle(itertools.product(LAYOUTS, ("ru", "en")))
    for dialect, (layout, language) in zip(
        DIALECTS, itertools.islice(looks, seed, None), strict=False
    ):
        style = {"dialect": dialect, "layout": layout, "limit": 10**6}
        builder = builder_of(encounter.referee, encounter.title, bars=True, colours=True, **style)
        with translation.override(language):
            sections = builder.whole(encounter.start, encounter.fingerprint, rounds)
            needed = [field.die for field in preview.die_fields]
            sections.append(builder.request(encounter.current, needed=needed, ahead=()))
            [part] = publish(sections, builder.style)
        yield dialect, part


@pytest.mark.parametrize(("seed", "system"), list(enumerate(SYSTEMS)))
def test_awkward_names_add_no_tag_in_any_dialect(db, monkeypatch, seed, system):
    def fight_with(text):
        faces = random.Random(seed)
        monkeypatch.setattr("combat.services.rolls.random_face", lambda n: faces.randint(1, n))
        return list(posts_of(system, seed, text))

    names, numbers = random.Random(seed), itertools.count()
    awkward = fight_with(lambda: awkward_name(names)[:70])
    tame = fight_with(lambda: f"Name{next(numbers)}")
    for (dialect, part), (_dialect, model) in zip(awkward, tame, strict=True):
        check_post(part, dialect)
        assert skeleton(part.source, dialect) == skeleton(model.source, dialect)
