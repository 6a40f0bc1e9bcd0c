from django import template
from django.core.cache import caches
from django.template.base import FilterExpression, NodeList, Parser, Token
from django.utils.translation import get_language

register = template.Library()
_LANGUAGE = "language of the kept pieces"


@register.tag
def keep(parser: Parser, token: Token) -> template.Node:
    """`{% keep a b %}…{% endkeep %}` is drawn once for each language and each `a` and `b`.

    They are plain hashable values, never models. If the first is None, nothing is kept. It must not
    stand inside `{% language %}`.
    """
    given = [parser.compile_filter(each) for each in token.split_contents()[1:]]
    content = parser.parse(("endkeep",))
    parser.delete_first_token()
    return KeepNode(given, content)


class KeepNode(template.Node):
    def __init__(self, given: list[FilterExpression], content: NodeList) -> None:
        self.given, self.nodelist = given, content
        # Any thread may use it, and finding a thread's own takes longer than finding a piece.
        self.cache = caches["default"]

    def render(self, context: template.Context) -> str:
        given = [each.resolve(context) for each in self.given]
        if given and given[0] is None:
            return self.nodelist.render(context)
        key = self, _language(context), *given
        piece: str | None = self.cache.get(key)
        if piece is None:
            self.cache.set(key, piece := self.nodelist.render(context))
        return piece


def _language(context: template.Context) -> str:
    """Asked once a page, because asking takes longer than finding a piece."""
    of_page = context.render_context.dicts[0]
    if _LANGUAGE not in of_page:
        of_page[_LANGUAGE] = get_language() or ""
    return of_page[_LANGUAGE]
