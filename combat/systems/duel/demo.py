from datetime import date

from characters.demo.cast import Cast, Demo, Item, Role, effect


def cast(today: date) -> Cast:
    bleeding = effect("damage", "health", "1", on="target", when="on_hit", rounds=2)
    off_balance = effect("bonus", "agility", "-1", on="target", when="on_hit", rounds=1)
    return Cast(
        emblem="hat",
        items=(
            Item("trait", "Крепкие кости", "Падал с мельницы. Дважды.", {"health": 4}),
            Item(
                "trait", "Быстрее взгляда", "Клинок уже вернулся в ножны.", {"first_strike": True}
            ),
            Item("weapon", "Бамбуковый меч", "Свистит громче, чем бьёт.", {"damage": 1}),
            Item("weapon", "Кузнечный молот", "", {"strength": 1, "reaction": -1}),
            Item(
                "move",
                "Ласточкин хвост",
                "Два пореза одним взмахом.",
                {"effects": [bleeding], "uses": 2},
            ),
            Item(
                "move",
                "Второе дыхание",
                "",
                {"effects": [effect("healing", "health", "1d4+1")], "uses": 1},
            ),
            Item("move", "Подсечка", "", {"effects": [off_balance], "harmless": True}, common=True),
            Item("move", "Мельница", "Дубина идёт по кругу.", {"targets": 3, "uses": 2}),
        ),
        characters=(
            Role(
                "Алый Журавль",
                "Старший ученик школы у водопада. Кланяется до боя и после.",
                {"budget": 5, "strength": 1, "agility": 3, "reaction": 1},
                ("Бамбуковый меч", "Ласточкин хвост"),
                later={"Победа на осеннем турнире": {"budget": 7, "strength": 2, "agility": 4}},
            ),
            Role(
                "Гром-Кузнец",
                "Куёт подковы и разгибает их обратно.",
                {"budget": 5, "strength": 3, "agility": 1, "reaction": 1},
                ("Кузнечный молот", "Крепкие кости"),
                later={"Год у наковальни": {"budget": 6, "agility": 2}},
            ),
            Role(
                "Тихая Ива",
                "Чайная мастерица. Никто не видел, как она достаёт клинок.",
                {"budget": 5, "strength": 1, "agility": 2, "reaction": 2},
                ("Быстрее взгляда",),
            ),
            Role(
                "Ёжик-Ронин",
                "Мал, колюч и без господина.",
                {"strength": 1, "agility": 1, "reaction": 1},
                ("Второе дыхание",),
            ),
            Role(
                "Человек в маске",
                "Появится в конце сюжета.",
                {"budget": 12, "strength": 4, "agility": 4, "reaction": 4},
                details={"is_npc": True, "hidden": True, "notes": "Учитель Журавля."},
            ),
        ),
        beasts=(
            Role(
                "Медведь",
                "Разбужен раньше срока.",
                {"budget": 7, "strength": 5, "agility": 1, "reaction": 1},
                ("Крепкие кости",),
                {"hidden": True},
            ),
            Role("Разбойник", "Смел, пока их трое.", {"strength": 1, "agility": 1, "reaction": 1}),
            Role(
                "Хозяин перевала",
                "Берёт плату с каждого, и сразу.",
                {"budget": 8, "strength": 4, "agility": 3, "reaction": 1, "extra_attacks": 1},
                ("Крепкие кости", "Мельница"),
                {"aim": "revenge"},
            ),
        ),
        short_names={
            "Алый Журавль": "Журавль",
            "Гром-Кузнец": "Кузнец",
            "Тихая Ива": "Ива",
            "Ёжик-Ронин": "Ёжик",
        },
        applicant=Role(
            "Юный Сверчок",
            "Сбежал из дома с отцовским веером.",
            {"agility": 2, "reaction": 1},
            details={"wishes": "Можно считать боевой веер оружием?"},
        ),
    )


demo = Demo(
    "Академия Девяти Клинков", "Выдуманный форум: поединки на силу, ловкость и реакцию.", cast
)
