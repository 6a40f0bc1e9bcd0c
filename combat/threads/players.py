"""Whose post is it? An account tells. A mask is only a hint, since anybody can type one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from combat.drafting.pasting import LEFT_OUT
from combat.models import ThreadPost
from combat.reading.words import as_quoted
from forums.dice.cleaning import clean
from forums.dice.owners import Fighter, Owners, nick_key
from forums.text import one_line

KEY = "post-"  # how the key of the GM's answer about a post begins
SEVERAL = "+"
_EXCERPT = 120


@dataclass(frozen=True)
class Attribution:
    """A waiting post, and the fighters for whom it is read."""

    post: ThreadPost
    fighters: frozenset[str] = frozenset()
    question: str = ""  # it is read for nobody until this is answered
    remark: str = ""
    several: frozenset[str] = frozenset()  # the account's fighters, if it has more than one

    @property
    def key(self) -> str:
        return f"{KEY}{self.post.number}"

    @property
    def excerpt(self) -> str:
        """The end of the post, which is where a declaration or a roll usually stands."""
        words = one_line(as_quoted(clean(self.post.text[-10 * _EXCERPT :])))
        return words if len(words) <= _EXCERPT else f"…{words[-_EXCERPT:]}"

    @property
    def chosen(self) -> str:
        if len(self.fighters) > 1:
            return SEVERAL
        return next(iter(self.fighters), "" if self.question else LEFT_OUT)


class Players:
    """`accounts` holds, for each fighter, the accounts whose posts a GM has taken for them."""

    def __init__(
        self, fighters: Sequence[Fighter], accounts: Mapping[str, Collection[str]]
    ) -> None:
        self.names = {each.id: each.name for each in fighters}
        self._fighters, self._owners = fighters, Owners(fighters, is_caption=lambda text: False)
        self._accounts = {each.id: accounts.get(each.id, ()) for each in fighters}

    def known(self, post: ThreadPost) -> set[str]:
        return {fighter for fighter, own in self._accounts.items() if post.account in own}

    def named(self, post: ThreadPost) -> set[str]:
        """The fighters whom the account's name, or its mask, stands for."""
        return self._owners.played_by(post.author) | self._owners.played_by(post.mask)

    def of(self, post: ThreadPost) -> set[str]:
        """The account's fighters. Its name counts only for a fighter who has no account yet."""
        if (known := self.known(post)) or not post.account:
            return known
        named = self._owners.played_by(post.author)
        if post.in_dice_thread:  # Among the whole forum, a part of a name is too little.
            named &= {
                each.id
                for each in self._fighters
                if nick_key(post.author) in map(nick_key, (each.name, each.player, *each.nicks))
            }
        return {fighter for fighter in named if not self._accounts[fighter]}

    def attribute(
        self, posts: Sequence[ThreadPost], chosen: Mapping[str, str]
    ) -> list[Attribution]:
        """`chosen` holds the GM's answers. One about an account settles its other posts."""
        own = {post.account: self.of(post) for post in posts if self.of(post)}
        told: dict[str, set[str]] = {}
        for post in posts:
            answer = chosen.get(Attribution(post).key, "")
            if post.account and answer in self.names and answer not in own.get(post.account, ()):
                told.setdefault(post.account, set()).add(answer)
        own |= told
        is_anybody_unknown = any(
            not accounts and all(fighter not in each for each in own.values())
            for fighter, accounts in self._accounts.items()
        )
        return [
            self._answered(
                self._proposed(post, frozenset(own.get(post.account, ())), is_anybody_unknown),
                chosen,
            )
            for post in posts
        ]

    def _proposed(self, post: ThreadPost, own: frozenset[str], may_be_new: bool) -> Attribution:
        nobody = Attribution(post, several=own if len(own) > 1 else frozenset())
        masked = self._owners.played_by(post.mask)
        if post.doubt == ThreadPost.Doubt.GM:
            return replace(nobody, remark=_("It looks like a GM's post."))
        if post.doubt == ThreadPost.Doubt.ELSEWHERE:
            return replace(nobody, remark=_("It links to another thread."))
        if masked and not masked & own:
            question = _("Anybody can put on a mask. Whose post is this?")
        elif not own and self.named(post):
            question = _("The name is familiar, but the account is not. Whose post is this?")
        elif not own:
            question = _("Whose post is this?") if may_be_new else ""
        elif post.doubt == ThreadPost.Doubt.EARLY:
            question = _("It was written before the last round's result. Does it count now?")
        elif post.doubt == ThreadPost.Doubt.SHARED:
            question = _("This player is in another fight too. Is the roll for this one?")
        else:
            return replace(nobody, fighters=own & masked or own)
        return replace(nobody, question=question)

    def _answered(self, proposed: Attribution, chosen: Mapping[str, str]) -> Attribution:
        answers = {fighter: frozenset([fighter]) for fighter in self.names}
        answers[LEFT_OUT] = frozenset()
        if proposed.several:
            answers[SEVERAL] = proposed.several
        if (fighters := answers.get(chosen.get(proposed.key, ""))) is None:
            return proposed
        return replace(proposed, fighters=fighters, question="")
