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


def side_colour(index: int) -> str:
    return SIDE_COLOURS[index % len(SIDE_COLOURS)]
