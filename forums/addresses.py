from functools import lru_cache

from django.urls import get_script_prefix, reverse


def address(name: str, *arguments: str | int) -> str:
    """As `reverse`, for the addresses that a page asks for again with every answer."""
    return _reversed(name, arguments, get_script_prefix())


@lru_cache(maxsize=1_024)
def _reversed(name: str, arguments: tuple[str | int, ...], prefix: str) -> str:
    return reverse(name, args=arguments)
