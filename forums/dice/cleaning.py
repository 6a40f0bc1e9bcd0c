"""Bring a paste to one spelling, so that the readers need know only that one."""

import re
import unicodedata
from functools import lru_cache

from forums.text import search_key

PIPS = "⚀⚁⚂⚃⚄⚅"

_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]{0,20}[mM]|"  # a terminal's colours
    r"[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff\ud800-\udfff]"
)
_SPACES = re.compile(r"(?:[^\S\n]|&nbsp;)+", re.I)
_LOOKALIKES = str.maketrans("−‐‑–‘’“”„«»：＝＋", '---—\'\'""""":=+')
_STYLING = re.compile(
    r"\[/?(?:[biu]|url|color|size|font|align|center|left|right|spoiler|hide|blockquote|ooc|sup|sub"
    r"|table|tr|td|indent|mark|abbr)(?:=[^\[\]\n]{0,300})?\]|\*\*|__|`",
    re.I,
)
_TITLED_DICE = re.compile(
    r"\[spoiler=\"?([^\[\]\n\"]{1,60})\"?\](?=\s{0,2}(?:\[dice=|[0-9]{0,3}[dкд][0-9]))", re.I
)
# A click on a nick puts it in bold at the top of the reply: it is spoken to, and is no signature.
_ADDRESS = re.compile(r"\A\s{0,9}\[b\]([^\[\n:0-9]{1,80})\[/b\](?= ?\n)", re.I)
_WORD = re.compile(r"\w+")
_ENDING = re.compile(
    r"(?<=\w{3})(?:ией|ием|ия|ию|ии|ие|ий|ью|ами|ями|ого|ому|ая|ую|ой|ей|ый|ые|ым|ых|ом|ем|ов|ам|ах"
    r"|[аеиоуыьюяйs])\Z"
)

_COUNTS = {
    word: number
    for number, words in {
        1: "один одного одна one a",
        2: "два две двух двумя two",
        3: "три трех тремя three",
        4: "четыре четырех четырьмя four",
        5: "пять пяти пятью five",
        6: "шесть шести шестью six",
        7: "семь семи seven",
        8: "восемь восьми восемью eight",
        9: "девять девяти nine",
        10: "десять десяти десятью ten",
        12: "двенадцать двенадцати twelve",
        20: "двадцать двадцати двадцатью twenty",
        100: "сто ста",
    }.items()
    for word in words.split()
}
_FACE_NAMES = {
    "единиц": 1, "единичк": 1, "двойк": 2, "тройк": 3, "четверк": 4, "пятерк": 5, "шестерк": 6,
    "семерк": 7, "восьмерк": 8, "девятк": 9, "десятк": 10, "двадцатк": 20,
}  # fmt: skip
_COUNT_WORD = "|".join(sorted(_COUNTS, key=len, reverse=True)).replace("е", "[её]")
_FACE_NAME = "|".join(_FACE_NAMES).replace("е", "[её]")
_COUNT = rf"(?:[0-9]{{1,4}}|{_COUNT_WORD})"
_WORDED_DICE = (
    rf"\b(?:(?P<count>{_COUNT}) )?куб\w{{0,5}} (?:со?|по|из|на) (?P<sides>{_COUNT})"
    r"(?:-?\w{1,2})? гран\w{1,4}",
    rf"\b(?:(?P<count>{_COUNT}) )?(?P<sides>{_COUNT})-?гранн\w{{1,5}}(?: (?:куб|кост)\w{{0,5}})?",
    rf"\b(?:(?P<count>{_COUNT}) )?(?P<sides>{_COUNT})-sided (?:dice|die)\b",
)
_WORDED_DICE_PATTERNS = [re.compile(pattern, re.I) for pattern in _WORDED_DICE]
_WORDED_FACE = re.compile(
    rf"(?:(?P<times>дв[еа]|три|четыре|[2-4]) )?(?P<name>{_FACE_NAME})[аиуы]\b"
    rf"|(?!a\b)(?P<word>{_COUNT_WORD})\b",
    re.I,
)
_ANY_FACE = re.sub(r"\?P<\w+>", "?:", _WORDED_FACE.pattern) + r"|[0-9]{1,4}\b"
_WORDED_FACES = re.compile(
    rf"\b(выпал[аои]?:? |выбросила? |выкинула? |rolled an? )"
    rf"((?:{_ANY_FACE})(?:(?:,|,? и|,? and) (?:an? )?(?:{_ANY_FACE})){{0,20}})",
    re.I,
)
_RUN_TOGETHER = re.compile(
    r"(?<=[=⇒] )(-?[0-9]{1,8})(?=d[0-9]{1,4}[-+ 0-9d]{0,60}⇒ (\([0-9, ]{1,500}\))?)", re.I
)
_DIE = r"[0-9]{0,3}[dкд][0-9]{1,4}"
_SUM_IN_LINES = re.compile(
    rf"^({_DIE}[-+ 0-9dt]{{0,30}}\n)((?:[-+ 0-9]{{1,30}}\n){{0,40}}[-+ 0-9]{{0,30}}=\s?-?[0-9]+)$",
    re.I | re.M,
)
_REWRITES = [
    # Myth-Weavers names the die again before each list of its faces.
    (re.compile(r"(roll: [-+ 0-9d]{2,60}?)\s{1,2}d[0-9]{1,4} (?=results:)", re.I), r"\1\n"),
    (re.compile(r"(?<=[0-9])\s{1,2}d[0-9]{1,4} results:", re.I), ","),
    # Forumotion can number the throws of one die.
    (re.compile(r"(?<=[0-9])\s{1,2}#[0-9]{1,3} (?:result|résultat|результат) ?:", re.I), ","),
    # "d20 and d6: 15 and 3" is one throw of two dice.
    (re.compile(rf"\b({_DIE})(?:,| и| and) (?={_DIE})", re.I), r"\1+"),
    (re.compile(r"\b([0-9]{1,3}) ([dд]) (?=[0-9]{1,4}\b)", re.I), r"\1\2"),
    (re.compile(r"(?<=[0-9])—(?=[0-9])"), "-"),
]


def clean(text: str) -> str:
    text = unicodedata.normalize("NFC", _without_mark_runs("\n".join(text.splitlines())))
    text = _TITLED_DICE.sub(r"\n\1: ", _INVISIBLE.sub("", text))
    text = _STYLING.sub("", _ADDRESS.sub(r"\1,", text)).translate(_LOOKALIKES)
    text = "\n".join(line.strip() for line in _SPACES.sub(" ", text).split("\n"))
    text = re.sub(r"\n{3,}", "\n\n", text).strip()
    for pattern in _WORDED_DICE_PATTERNS if re.search("гран|-sided", text, re.I) else ():
        text = pattern.sub(_as_notation, text)
    text = _WORDED_FACES.sub(lambda said: said[1] + _WORDED_FACE.sub(_as_digits, said[2]), text)
    text = _RUN_TOGETHER.sub(_parted, text)
    text = _SUM_IN_LINES.sub(lambda lines: lines[1] + " ".join(lines[2].split()), text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def words_of(text: str) -> list[str]:
    return _WORD.findall(search_key(text))


def stems_of(text: str) -> tuple[str, ...]:
    """Words without their endings, so that «на реакцию» meets «реакция»."""
    return tuple(map(_stem, words_of(text)))


def number_of(word: str) -> int | None:
    return int(word) if re.fullmatch(r"[0-9]{1,6}", word) else _COUNTS.get(search_key(word))


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)


def _without_mark_runs(text: str) -> str:
    """Normalising sorts each run of combining marks, in quadratic time."""
    marks = "".join(char for char in set(text) if unicodedata.category(char).startswith("M"))
    return re.sub(f"([{marks}]{{2}})[{marks}]+", r"\1", text) if marks else text


def _as_notation(worded: re.Match[str]) -> str:
    return f"{number_of(worded['count'] or '') or ''}d{number_of(worded['sides'])}"


def _as_digits(worded: re.Match[str]) -> str:
    if worded["word"]:
        return str(number_of(worded["word"]))
    face = str(_FACE_NAMES.get(search_key(worded["name"])))
    return ", ".join([face] * (number_of(worded["times"] or "") or 1))


def _parted(glued: re.Match[str]) -> str:
    """Paizo's `= 131d6 ⇒ (5)` is the total 13 and then 1d6: the faces tell the count."""
    count = str((glued[2] or "").count(",") + 1)
    total = glued[1].removesuffix(count)
    return f"{total}\n{count}" if total else glued[0]
