"""How often the proposed cases are right: python -m tests.forums.names.accuracy"""

from pathlib import Path

from forums.names.phrases import declined, likely_gender


def labelled(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split("; ") for line in lines if not line.startswith("#")]


def missed(names):
    return [
        f"{name}: {', '.join(declined(name, gender))}"
        for gender, name, *forms in names
        if list(declined(name, gender)[:4]) != forms
    ]


if __name__ == "__main__":
    unseen = labelled("unseen.txt")
    wrong = missed(unseen)
    print(*wrong, f"{len(unseen) - len(wrong)} of {len(unseen)} are right.", sep="\n")
    guesses = [(likely_gender(name), gender) for gender, name, *_forms in unseen]
    right, made = sum(a == b for a, b in guesses), sum(bool(a) for a, _b in guesses)
    print(f"A gender is guessed for {made}, and rightly for {right}.")
