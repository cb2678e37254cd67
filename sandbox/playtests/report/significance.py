"""The exact two-sided sign test, and how many testers it needs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from math import comb

SIGNIFICANT = 0.05
POWER = 0.8


def sign_test(wins: int, losses: int) -> float:
    """Return how often a fair coin gives a split at least this uneven, either way round.

    >>> sign_test(5, 0), sign_test(1, 4), sign_test(2, 2)
    (0.0625, 0.375, 1.0)
    """
    tosses = wins + losses
    tail = sum(comb(tosses, heads) for heads in range(min(wins, losses) + 1))
    return min(1.0, 2 * tail / (1 << tosses))


def wins_needed(testers: int) -> int | None:
    """Return how many of these testers must agree, if any number would do.

    >>> wins_needed(5), wins_needed(6), wins_needed(10)
    (None, 6, 9)
    """
    majorities = range(testers // 2 + 1, testers + 1)
    return next((n for n in majorities if sign_test(n, testers - n) < SIGNIFICANT), None)


def testers_needed(share: float) -> int:
    """Return the fewest testers likely to reveal a preference held by `share` of all players.

    >>> testers_needed(1.0), testers_needed(0.8), testers_needed(0.7)
    (6, 20, 49)
    """

    def power(testers: int) -> float:
        enough = range(wins_needed(testers) or testers + 1, testers + 1)
        return sum(comb(testers, n) * share**n * (1 - share) ** (testers - n) for n in enough)

    return next(testers for testers in count(1) if power(testers) >= POWER)


def shown_p(p: float) -> str:
    """Round a p-value, but never to zero, nor onto the threshold.

    >>> shown_p(0.0625), shown_p(0.049), shown_p(0.0078), shown_p(0.0002)
    ('p = 0.06', 'p = 0.049', 'p = 0.008', 'p < 0.001')
    """
    if p < 0.001:
        return "p < 0.001"
    return f"p = {p:.3f}" if p < 0.01 or round(p, 2) == SIGNIFICANT else f"p = {p:.2f}"


@dataclass(frozen=True)
class Tally:
    """One vote from each tester who could give one.

    The leader is tested against the runner-up. That is the hardest of its comparisons, and it
    must win them all to be the best, so more candidates need no correction.
    """

    votes: dict[str, int]  # Most first.
    ties: int

    @classmethod
    def of(cls, names: Iterable[str], choices: list[str | None]) -> "Tally":
        ranked = sorted(names, key=choices.count, reverse=True)
        return cls({name: choices.count(name) for name in ranked}, choices.count(None))

    @property
    def counts(self) -> list[int]:
        return list(self.votes.values())

    @property
    def total(self) -> int:
        return sum(self.counts)

    @property
    def leader(self) -> str | None:
        return highest(self.votes)

    @property
    def p(self) -> float:
        return sign_test(*self.counts[:2])


def highest(scores: Mapping[str, float]) -> str | None:
    """Return the name with the top score, unless it is shared.

    >>> highest({"a": 1, "b": 2}), highest({"a": 2, "b": 2})
    ('b', None)
    """
    top = max(scores.values())
    first, *others = (name for name, score in scores.items() if score == top)
    return None if others else first
