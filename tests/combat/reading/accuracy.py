"""How well unseen posts are read: python -m tests.combat.reading.accuracy"""

import os

import django

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "forumfight.settings")
    django.setup()
    from tests.combat.reading.reading import facts, labelled, read, wrong_and_missed

    unseen = list(labelled("held_out.txt"))
    wanted = missed = misread = 0
    for fight, posts, must, may in unseen:
        wrong, lacking = wrong_and_missed(read(fight, posts)["fighters"], must, may)
        if wrong or lacking:
            print(posts, f"wrong: {[*wrong]}; missed: {[*lacking]}", sep="\n")
        wanted, missed, misread = (
            wanted + len(facts(must)),
            missed + len(lacking),
            misread + len(wrong),
        )
    print(f"{len(unseen)} posts, {wanted} facts: {wanted - missed} found, {misread} misread.")
