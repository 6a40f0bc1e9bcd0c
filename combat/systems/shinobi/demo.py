from datetime import date

from characters.demo.cast import Cast, Demo, Item, Role, effect


def cast(today: date) -> Cast:
    burning = effect("damage", "health", "1", on="target", when="on_hit", rounds=2)
    held = effect("lost_turn", on="target", when="on_hit", rounds=1)
    fire = {"stat": "agility", "ranged": True, "damage": "2d4"}
    stone = {"stat": "strength", "ranged": False, "damage": "2d6+1"}
    grip = {"stat": "strength", "ranged": False, "damage": "0"}
    wave = {"stat": "endurance", "ranged": True, "damage": "1d6"}
    return Cast(
        emblem="mask",
        items=(
            Item("clan", "Дом Черепахи", "Никуда не спешат и всех переживают.", {"endurance": 2}),
            Item("clan", "Дом Стрекозы", "Ходят по воде, не замочив сандалий.", {"agility": 1}),
            Item(
                "move",
                "Огненный лепесток",
                "Красиво кружится, пока не долетит.",
                {"element": "fire", "attack": fire, "cost": 4, "effects": [burning]},
            ),
            Item("move", "Каменный кулак", "", {"element": "earth", "attack": stone, "cost": 5}),
            Item(
                "move",
                "Завеса тумана",
                "",
                {
                    "element": "water",
                    "cost": 3,
                    "effects": [effect("bonus", "armour_class", "20", rounds=2)],
                },
            ),
            Item(
                "move",
                "Целебная роса",
                "",
                {
                    "element": "water",
                    "cost": 4,
                    "uses": 2,
                    "effects": [effect("healing", "health", "1d6")],
                },
            ),
            Item(
                "move",
                "Захват",
                "",
                {"attack": grip, "harmless": True, "effects": [held]},
                common=True,
            ),
            Item(
                "move",
                "Грязевая волна",
                "Накрывает весь берег.",
                {"element": "water", "attack": wave, "cost": 6, "targets": 3},
            ),
        ),
        characters=(
            Role(
                "Искра-на-Ветру",
                "Сожгла три учебных чучела и один забор.",
                {"strength": -1, "agility": 1, "natures": ["fire", "wind"]},
                ("Дом Стрекозы", "Огненный лепесток"),
                later={"Сдан экзамен": {"level": 2}},
            ),
            Role(
                "Сонный Валун",
                "Просыпается к середине боя.",
                {"strength": 1, "agility": -1, "natures": ["earth"]},
                ("Дом Черепахи", "Каменный кулак"),
                later={"Охрана каравана": {"level": 3}},
            ),
            Role(
                "Капля Дождя",
                "Лекарь отряда. Ворчит, но лечит.",
                {"level": 1, "natures": ["water"]},
                ("Завеса тумана", "Целебная роса"),
                later={"Всю ночь лечила отряд": {"chakra": 4}},
            ),
            Role(
                "Громовой Енот",
                "Утверждает, что он человек.",
                {"strength": 1, "agility": 1, "endurance": -2, "natures": ["lightning"]},
            ),
            Role(
                "Безликий",
                "Идёт за отрядом от самой границы.",
                {"level": 10, "natures": ["wind"]},
                ("Завеса тумана",),
                {"is_npc": True, "hidden": True, "notes": "На самом деле экзаменатор."},
            ),
        ),
        beasts=(
            Role(
                "Медведь",
                "Разбужен раньше срока.",
                {"level": 6, "strength": 1, "agility": -2, "endurance": 1},
                details={"hidden": True},
            ),
            Role("Наёмник", "Работает за рис.", {"level": 1}),
            Role(
                "Трёххвостая жаба",
                "Считает болото своим.",
                {"level": 8, "agility": -1, "endurance": 1, "extra_attacks": 1},
                ("Грязевая волна",),
                {"aim": "revenge"},
            ),
        ),
        short_names={
            "Искра-на-Ветру": "Искра",
            "Сонный Валун": "Валун",
            "Капля Дождя": "Капля",
            "Громовой Енот": "Енот",
        },
        applicant=Role(
            "Бумажный Лис",
            "Складывает оригами даже в засаде.",
            {"agility": 1, "endurance": -1, "natures": ["wind"], "clan_name": "Дом Журавлика"},
            details={"wishes": "Бумажный вихрь — режет издалека.\nОбманка — подменяет фигуркой."},
        ),
    )


demo = Demo(
    "Деревня Скрытого Камыша", "Выдуманный форум: шиноби, техники и чакра.", cast, "#3d7a3a"
)
