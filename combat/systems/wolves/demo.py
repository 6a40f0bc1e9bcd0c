from datetime import date, timedelta

from characters.demo.cast import Cast, Demo, Item, Role, effect


def cast(today: date) -> Cast:
    prize = {"cunning_prize": "skilled_tactician", "cunning_until": str(today + timedelta(days=30))}
    slain = {"dead": True, "rising": True, "rises_on": str(today + timedelta(days=9))}
    pinned = effect("bonus", "exchange", "-2", on="target", when="on_hit", rounds=1)
    return Cast(
        emblem="wolf",
        items=(
            Item(
                "move",
                "Прыжок с уступа",
                "Всем весом, сверху.",
                {"effects": [effect("bonus", "exchange", "2")], "uses": 1},
            ),
            Item(
                "move",
                "Зализать рану",
                "",
                {"effects": [effect("healing", "wounds", "1")], "uses": 1},
            ),
            Item(
                "move", "Прижать к земле", "", {"effects": [pinned], "harmless": True}, common=True
            ),
            Item("move", "Размах лапы", "Достаёт всех, кто рядом.", {"targets": 3, "uses": 2}),
        ),
        characters=(
            Role(
                "Серый Клык",
                "Водит стаю через перевал, когда вожак хворает.",
                {"age_months": 62, "experience": "warrior", "cunning": "trickster"},
                ("Прыжок с уступа",),
                later={"Назначен на совете стаи": {"office": "right_paw"}},
            ),
            Role(
                "Метель",
                "Белая волчица, которую на снегу выдают только глаза.",
                {"age_months": 50, "experience": "warrior", "cunning": "tactician"},
                ("Зализать рану",),
                later={"Приз зимнего конкурса": prize},
            ),
            Role(
                "Костяной Вой",
                "Вернулся с болот не совсем прежним.",
                {"age_months": 84, "experience": "warrior", "cunning": "trickster", "undead": True},
            ),
            Role(
                "Уголёк",
                "Впервые вышел в дозор и очень этим горд.",
                {"age_months": 27, "experience": "omega"},
                later={"Принят в патруль": {"age_months": 30, "experience": "patrol"}},
            ),
            Role(
                "Старый Бурелом",
                "Помнит зиму, когда замёрз водопад.",
                {"age_months": 100, "experience": "warrior", "cunning": "tactician"},
                later={
                    "Квест в логове шатуна": {"experience": "champion"},
                    "Пал на болотах": slain,
                },
            ),
            Role(
                "Тень с болот",
                "Её пока только слышали.",
                {
                    "age_months": 120,
                    "experience": "warrior",
                    "cunning": "mastermind",
                    "undead": True,
                },
                details={"is_npc": True, "hidden": True, "notes": "Боится огня."},
            ),
        ),
        beasts=(
            Role(
                "Медведь",
                "Разбужен раньше срока.",
                {"age_months": 72, "experience": "warrior", "wounds": 10},
                details={"hidden": True},
            ),
            Role(
                "Волк-одиночка",
                "Голоден и никому не верит.",
                {"age_months": 36, "experience": "patrol", "cunning": "trickster"},
            ),
            Role(
                "Шатун",
                "Не спит третью зиму.",
                {"age_months": 72, "experience": "warrior", "wounds": 12, "extra_attacks": 1},
                ("Размах лапы",),
                {"aim": "revenge"},
            ),
        ),
        short_names={"Серый Клык": "Клык", "Старый Бурелом": "Бурелом"},
        applicant=Role(
            "Рыжий Хвост",
            "Подозрительно похож на лису.",
            {"age_months": 38, "experience": "patrol", "cunning": "tactician"},
            details={"wishes": "Хочу однажды стать глашатаем."},
        ),
    )


demo = Demo("Стая Туманного Бора", "Выдуманный форум: волки, три дайса и нежить.", cast, "#2b62b8")
