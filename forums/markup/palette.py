# Middle tones, because we cannot know whether the board is light or dark.
SIDE_COLOURS = (
    "#3b7dd8",
    "#d9483b",
    "#2e9147",
    "#b07514",
    "#9a5fd0",
    "#148c96",
    "#cf4a93",
    "#77803a",
)
SPENT_COLOUR = "#808080"


def side_colour(index: int) -> str:
    return SIDE_COLOURS[index % len(SIDE_COLOURS)]


def health_colour(share: float) -> str:
    """Green, amber or red, by the thirds in which a hidden fighter's state is told."""
    _blue, red, green, amber, *_others = SIDE_COLOURS
    return green if share > 2 / 3 else amber if share > 1 / 3 else red
