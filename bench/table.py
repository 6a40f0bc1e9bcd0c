"""Figures are printed as Markdown, ready for docs/performance.md."""


def head(*titles: str) -> None:
    print()
    row(*titles)
    print("|" + "---|" * len(titles))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def judged(figure: str, *, met: bool) -> str:
    return figure if met else f"**{figure}, missed**"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.{2 if seconds < 0.001 else 1}f} ms"
