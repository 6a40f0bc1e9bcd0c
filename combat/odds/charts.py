"""The geometry of the odds' charts. Templates draw it as SVG; shapes, not colours, carry it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from combat.narration.phrases import side_names
from combat.odds import wording
from combat.odds.results import Chances, Split
from combat.rules.state import AnyState

WIDTH = 320  # of every chart, so that a unit is about a pixel on a phone
PLOT_LEFT, PLOT_RIGHT, PLOT_TOP, PLOT_BOTTOM = 36, 310, 8, 128
MAX_LINES = 4
MAX_TICKS = 8
NOTABLE_DRAW = 0.0005


@dataclass(frozen=True)
class Share:
    name: str
    chance: float
    is_draw: bool = False

    @property
    def figure(self) -> str:
        return wording.percent(self.chance)

    @property
    def width(self) -> str:
        return f"{self.chance:.1%}"


def shares(chances: Chances, state: AnyState) -> list[Share]:
    found = [Share(name, chances.wins.get(side, 0)) for side, name in side_names(state).items()]
    return found + [Share(_("Draw"), chances.draw, is_draw=True)] * (chances.draw > NOTABLE_DRAW)


@dataclass(frozen=True)
class Curve:
    name: str
    points: str
    figures: list[str]


@dataclass(frozen=True)
class TimelineChart:
    curves: list[Curve]
    ticks: list[tuple[int, float]]
    rows: list[tuple[int, list[str]]]  # the same as figures, a round a row
    margin: str


def timeline_chart(points: Mapping[int, Chances], state: AnyState) -> TimelineChart | None:
    if len(points) < 2:
        return None
    last, names = max(points), side_names(state)

    def across(number: int) -> float:
        return round(PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * number / last, 1)

    def curve(side: str) -> Curve:
        wins = {number: chances.wins.get(side, 0) for number, chances in points.items()}
        line = " ".join(
            f"{across(number)},{PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * chance:.1f}"
            for number, chance in wins.items()
        )
        return Curve(names[side], line, [*map(wording.percent, wins.values())])

    def peak(side: str) -> float:
        return max(chances.wins.get(side, 0) for chances in points.values())

    leaders = sorted(names, key=peak, reverse=True)[:MAX_LINES]
    curves = [curve(side) for side in names if side in leaders]
    error = max(chances.error for chances in points.values())
    return TimelineChart(
        curves=curves,
        ticks=[(tick, across(tick)) for tick in range(0, last + 1, math.ceil(last / MAX_TICKS))],
        rows=[(number, [one.figures[row] for one in curves]) for row, number in enumerate(points)],
        margin=wording.margin(error) if error else "",
    )


HEAD = 14  # the height of the column numbers
LETTER = 6.2  # the mean width of a label's letter
MAX_LABEL = 12
MAX_CELL = 44
ROOM_FOR_FIGURES = 22
ROOM_FOR_NUMBERS = 12


@dataclass(frozen=True)
class Cell:
    """A square that grows with the lead: filled where the row is ahead, hollow where behind."""

    x: float
    y: float
    size: float
    ahead: bool
    figure: str
    short: str
    rival: str

    @property
    def middle(self) -> float:
        return round(self.x + self.size / 2, 1)


@dataclass(frozen=True)
class HeatRow:
    name: str
    label: str
    y: float
    cells: list[Cell]


@dataclass(frozen=True)
class HeatMap:
    rows: list[HeatRow]
    columns: list[tuple[int, float]]
    row_pitch: float
    height: float
    has_figures: bool


def _short(chance: float) -> str:
    return "<1" if chance < 0.01 else ">99" if chance > 0.99 else f"{chance * 100:.0f}"


def heat_map(names: Sequence[str], grid: Sequence[Sequence[Split]]) -> HeatMap:
    labels = [name if len(name) <= MAX_LABEL else name[: MAX_LABEL - 1] + "…" for name in names]
    left = round(20 + LETTER * max(map(len, labels)))
    pitch = round(min((WIDTH - left) / len(names), MAX_CELL), 2)
    has_figures = pitch >= ROOM_FOR_FIGURES
    # A figure goes under its square.
    row_pitch = min(pitch, ROOM_FOR_FIGURES) + 10 if has_figures else max(pitch, ROOM_FOR_NUMBERS)
    box = min(pitch, ROOM_FOR_FIGURES)

    def cell(row: int, column: int) -> Cell:
        split = grid[row][column]
        lead = round(split.first - split.second, 9)
        size = max((box - 2.5) * math.sqrt(abs(lead)), 1)
        return Cell(
            x=round(left + pitch * (column + 0.5) - size / 2, 1),
            y=round((row_pitch - 10 * has_figures - size) / 2, 1),
            size=round(size, 1),
            ahead=lead >= 0,
            figure=wording.percent(split.first),
            short=_short(split.first),
            rival=names[column],
        )

    places = range(len(names))
    return HeatMap(
        rows=[
            HeatRow(
                names[row],
                labels[row],
                round(HEAD + row_pitch * row, 1),
                [cell(row, column) for column in places],
            )
            for row in places
        ],
        columns=[
            (column + 1, round(left + pitch * (column + 0.5), 1))
            for column in places[:: 1 if pitch >= ROOM_FOR_NUMBERS else 2]
        ],
        row_pitch=row_pitch,
        height=round(HEAD + row_pitch * len(names), 1),
        has_figures=has_figures,
    )
