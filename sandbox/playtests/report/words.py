"""Small pieces of English that the reading and the page share."""

from collections.abc import Iterable


def ordinal(number: int) -> str:
    """Name a place in an order.

    >>> [ordinal(number) for number in (1, 2, 3, 4, 11, 22)]
    ['1st', '2nd', '3rd', '4th', '11th', '22nd']
    """
    last = 0 if 11 <= number % 100 <= 13 else number % 10
    return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(last, "th")


def listed(items: Iterable[str]) -> str:
    """Join items as a sentence would.

    >>> listed(["a"]), listed(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
