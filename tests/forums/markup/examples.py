from forums.markup.posts import publish
from forums.markup.style import PostStyle
from forums.markup.tree import Bold, Heading, Line, Spoiler, Table, UserText, fill


def one_post(*blocks, **style):
    (post,) = publish([blocks], PostStyle(**style))
    return post


def line(words, **names):
    return Line(fill(words, **names))


def bold(name):
    return Bold((UserText(name),))


def a_round(number=1):
    names = {"a": "Онива", "b": "Рюга"}
    return (
        Heading(
            fill("Раунд %(n)s. %(a)s попадает. %(b)s получает 4 единицы урона.", n=number, **names)
        ),
        line("%(a)s — здоровье 18/18, серия 1 из 3", a=bold("Онива")),
        line("%(b)s — здоровье 10/14, +1 к реакции на следующую попытку", b=bold("Рюга")),
        Spoiler(
            "Подсчёт",
            (
                line("Реакция. %(a)s: 5 + 1 = 6. %(b)s: 2. Бьёт %(a)s.", **names),
                line("Ловкость. %(a)s: 2 + 2 = 4. %(b)s: 2. Попадание.", **names),
                line("Урон: сила 4."),
            ),
        ),
        line("Раунд 2. Заявите действие и распределите два очка."),
    )


TABLE = Table(
    (fill("Fighter"), fill("Health"), fill("Streak")),
    (((UserText("Ash"),), fill("9/9"), fill("1")), ((UserText("Elm"),), fill("3/8"), ())),
)
