"""Split a paste into its posts."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from forums.dice.quotes import outer_quotes
from forums.limits import MAX_NAME
from forums.text import one_line

_DAY = r"(?:[0-9]{4}-[0-9]{2}-[0-9]{2}|(?:[0-9]{2}[-./]){2}[0-9]{4}|сегодня|вчера|today|yesterday)"
_TIME = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?: ?[ap]m)?"
_WHEN = rf"{_DAY},?(?: at| в)? {_TIME}"
_UNIT = r"(?:(?:секунд|минут|час|недел|second|minute|hour|day|week)\w{0,2}|день|дн[яей]{1,2}|мин|ч)"
_AGO = (
    rf"(?:(?:[0-9]{{1,2}} |(?:less than )?an? |меньше |менее )?{_UNIT}\.? (?:назад|ago)"
    r"|только что|just now|a moment ago)"
)
_NAME = r"(?:[_~*.@†★☆]{1,3} ?|[0-9]{1,4})?[^\W\d_][^\n:,!?\[\]\0]{0,79}"
# mybb.ru glues the post's number to its date, and names the author on the next line.
_MYBB_HEADER = re.compile(
    rf"^(?:(?:поделиться\s?)?#?(?P<number>[0-9]{{1,6}}?) ?{_DAY} (?P<time>{_TIME})"
    rf"|поделиться ?(?:(?P<lone>[0-9]{{1,6}})(?:\n{_WHEN}|\s{_AGO})?|{_WHEN}))$",
    re.I | re.M,
)
_NAMED_HEADERS = (
    rf"(?P<telegram>{_NAME}), \[[0-9./ :]{{8,20}}(?:[ap]m)?\]",
    rf"(?P<discord>{_NAME})(?: —|,) {_WHEN}",
    r"(?:(?:unread |new )?post ?by |(?:непрочитанное |новое )?сообщение:? ?)"
    r"(?P<phpbb>[^\n\"]{1,80}?) \"(?: [^\n\"]{0,50})?",
    rf"(?:by |автор:? )?(?P<dated>[^\n\"]{{1,80}}?) \" (?:[^\n]{{0,40}}{_TIME}|{_AGO}|{_DAY})",
    rf"(?![^\n]{{0,80}}[ =][0-9])(?P<above>{_NAME})(?<!\.)\n"
    rf"(?:(?:отправлено|опубликовано|posted):? )?(?:{_WHEN}|{_AGO})",
)
_CHAT_LINE = rf"\[(?:{_WHEN}|[0-9]{{2}}[./][0-9]{{2}},? {_TIME})\] (?P<chat>{_NAME}):"
_NAMED_HEADER = re.compile(rf"^(?:(?:{'|'.join(_NAMED_HEADERS)})$|{_CHAT_LINE})", re.I | re.M)
_NAMED_KINDS = ("telegram", "discord", "phpbb", "dated", "above", "chat")
# Some boards show only the number. It is then told by what stands before and after it.
_NUMBER_ALONE = re.compile(
    r"(?:\A|^(?:0|[-+][0-9]{1,4}|сообщений [0-9]{1,6} страница [^\n]{1,20})\n{1,2})"
    r"#?(?P<number>[1-9][0-9]{0,5})(?=\n{1,2}[^\W\d_])",
    re.I | re.M,
)
_AUTHOR = re.compile(rf"\s*(?:автор: ?)?(?!игрок кинул)(?P<name>{_NAME})(?<![.…])(?:\n|\Z)", re.I)
_EDITED = re.compile(
    r"^(?:отредактировано (?P<name>[^\n(]{1,80}) \(|отредактировано\b|последнее редактирование"
    r"|последний раз редактировалось|\W{0,2}last edit(?:ed)?\b|edited by\b|dernière édition)"
    r"|\((?:edited|изменено|ред\.)\)",
    re.I | re.M,
)
# A mask replaces the author's profile in one post, so that one account can play several parts.
_MASK = re.compile(
    r"\[(?P<tag>nick?|sta(?:tus)?|ava|icon|sgn|sign|lz|info|fld[0-9])\]"
    r"(?P<text>(?>(?:[^\[]|\["
    r"(?!/?(?P=tag)\]|dice=|nick?\]|sta|ava|icon|sgn|sign|lz|info|fld)){0,2000}))"
    r"\[/(?P=tag)\]",
    re.I,
)
_MOST_WORDS_IN_NAME = 4


@dataclass(frozen=True)
class PostText:
    text: str
    author: str = ""
    identity: str = ""  # what the forum tells this post by, whatever it says and whenever copied
    stamp: str = ""  # a header that two posts may share

    @property
    def edited(self) -> bool:
        return bool(_EDITED.search(self.text))


def split_posts(text: str, has_rolls: Callable[[str], bool]) -> list[PostText]:
    if quoted := outer_quotes(text, has_rolls):
        return [PostText(body, author, identity) for author, identity, body in quoted]
    kinds = (list(kind.finditer(text)) for kind in (_MYBB_HEADER, _NAMED_HEADER, _NUMBER_ALONE))
    headers = next(filter(None, kinds), [])
    opening = text[: headers[0].start()] if headers else text
    posts = [PostText(opening.strip(), _editor(opening))] if opening.strip() else []
    for header, following in pairwise([*headers, None]):
        if header:
            posts.append(_post(header, text[header.end() : following and following.start()]))
    return posts


def without_mask(text: str) -> tuple[str, str]:
    """The name on the post's mask, and the text with the mask blanked out."""
    tags = (tag for tag in _MASK.finditer(text) if tag["tag"].lower().startswith("nic"))
    names = {one_line(tag["text"])[:MAX_NAME] for tag in tags}
    return names.pop() if len(names) == 1 else "", _MASK.sub(lambda tag: " " * len(tag[0]), text)


def _post(header: re.Match[str], body: str) -> PostText:
    parts = {name: value for name, value in header.groupdict().items() if value}
    author = next((parts[key] for key in _NAMED_KINDS if key in parts), "")
    if not author and (line := _AUTHOR.match(body)):
        is_name = len(line["name"].split()) <= _MOST_WORDS_IN_NAME
        if is_name and not re.search(r"[0-9]*[dкд][0-9]|выпал|написал\(", line["name"], re.I):
            author = line["name"]
    # The day is left out, since "today" becomes "yesterday" and then a date.
    identity = f"{parts['number']} {parts['time']}" if "time" in parts else ""
    stamp = (
        parts.get("number") or parts.get("lone") or " ".join(re.findall(_TIME, header[0].lower()))
    )
    return PostText(body.strip(), author or _editor(body), identity, stamp)


def _editor(body: str) -> str:
    """The last resort for an author, and only where one edit mark shows that this is one post."""
    marks = list(_EDITED.finditer(body))
    is_last = len(marks) == 1 and len(body) - marks[0].end() < 40
    return (marks[0]["name"] or "") if is_last else ""
