"""What the results show and what they do not, in plain words."""

from dataclasses import dataclass
from statistics import median

from sandbox.files.problems import counted
from sandbox.playtests.report.pairs import Pairing
from sandbox.playtests.report.significance import (
    POWER,
    SIGNIFICANT,
    Tally,
    highest,
    shown_p,
    testers_needed,
    wins_needed,
)
from sandbox.playtests.report.words import listed

_PATTERN = 3  # Fewer testers than this all doing the same is not worth a warning.


@dataclass(frozen=True)
class Reading:
    preferences: Tally
    headline: str
    evidence: str
    points: dict[str, str]  # By topic.

    def lines(self) -> list[str]:
        points = [f"{topic}: {text}" for topic, text in self.points.items()]
        return [self.headline, self.evidence, *points]


def read(names: list[str], pairings: list[Pairing]) -> Reading:
    choices = [pairing.tester.preference for pairing in pairings if pairing.tester.has_chosen]
    tally = Tally.of(names, choices)
    points = {
        "What to do": _advice(tally),
        "Order": _order(names, pairings),
        "Times": _times(names, pairings),
        "Ratings": _ratings(names, pairings),
        "Testers needed": _testers_needed(tally),
    }
    return Reading(
        tally,
        _headline(tally) if pairings else "Nobody has played yet.",
        _sentences(_evidence(tally), _left_out(tally.ties, len(pairings) - len(choices))),
        {topic: text for topic, text in points.items() if text},
    )


def _sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _score(tally: Tally) -> str:
    return " to ".join(map(str, tally.counts))


def _headline(tally: Tally) -> str:
    if not tally.total:
        return "No tester had a preference." if tally.ties else "No tester has chosen yet."
    if tally.leader is None:
        return f"No favourite: the testers split {_score(tally)}."
    if tally.p < SIGNIFICANT:
        return f"Testers preferred {tally.leader}, {_score(tally)}: unlikely to be chance."
    return f"{tally.leader} leads {_score(tally)}, but that could be chance."


def _evidence(tally: Tally) -> str:
    if not tally.total:
        return "There is no preference to test."
    wins, losses, *others = tally.counts
    leader, runner_up, *_ = tally.votes
    test = f"{wins} to {losses} is {shown_p(tally.p)} on a two-sided sign test."
    if others:
        test = (
            f"With {len(tally.votes)} characters, the test is between the two most chosen, "
            f"{leader} and {runner_up}, and leaves out votes for any other. {test}"
        )
    if tally.p == 1:
        return f"{test} That is as even as chance gets, but does not show that they feel the same."
    often = "less than 0.1%" if tally.p < 0.001 else f"about {100 * tally.p:.2g}%"
    side = "passes" if tally.p < SIGNIFICANT else "falls short of"
    return (
        f"{test} Testers tossing coins would split at least this unevenly {often} of the time, "
        f"so it {side} the usual bar of p < {SIGNIFICANT}."
    )


def _advice(tally: Tally) -> str:
    if not tally.total or tally.p < SIGNIFICANT:
        return ""
    if tally.p == 1:
        return "Preference does not settle it. Decide on other grounds, or run a larger test."
    return f"If you must choose today, {tally.leader} is the better bet. It is a lead, not proof."


def _left_out(ties: int, unfinished: int) -> str:
    groups = {"with no preference": ties, "who did not get as far as choosing": unfinished}
    left_out = [f"{counted(number, 'tester')} {why}" for why, number in groups.items() if number]
    return f"Left out: {listed(left_out)}." if left_out else ""


def _testers_needed(tally: Tally) -> str:
    voters = sum(tally.counts[:2])
    which = "with a preference" if len(tally.votes) == 2 else "choosing one of the top two"
    if needed := wins_needed(voters):
        now = f"Of {voters} testers {which}, {needed} must agree to reach p < {SIGNIFICANT}."
    else:
        fewest = testers_needed(1.0)
        now = (
            f"It takes at least {fewest} testers {which}, all agreeing, to reach p < {SIGNIFICANT}."
        )
    if tally.p < SIGNIFICANT:
        return now
    return (
        f"{now} For an {POWER:.0%} chance of getting there, plan on {testers_needed(0.8)} if 8 "
        f"players in 10 prefer the same one, or {testers_needed(0.7)} if 7 in 10 do. Fix the "
        "number first: stopping as soon as p looks good finds differences that are not there."
    )


def _order(names: list[str], pairings: list[Pairing]) -> str:
    voters = [p.tester for p in pairings if p.tester.has_chosen and p.tester.preference is not None]
    if not voters:
        return ""
    first = sum(tester.preference == tester.order[0] for tester in voters)
    last = sum(tester.preference == tester.order[-1] for tester in voters)
    counts = (
        f"Of {counted(len(voters), 'tester')} with a preference, {last} chose the one that they "
        f"played last and {first} the one that they played first."
    )
    warning = ""
    if len(voters) >= _PATTERN and max(first, last) >= 0.8 * len(voters):
        who = "Everyone" if max(first, last) == len(voters) else "Nearly everyone"
        place = "last" if last > first else "first"
        warning = f"{who} preferred the {place} one played, so order may be the cause, not tuning."
    closers = Tally.of(names, [tester.order[-1] for tester in voters])
    balance = ""
    if closers.counts[0] - closers.counts[-1] > 1:  # An odd tester out cannot be helped.
        shares = listed(f"{name} for {number}" for name, number in closers.votes.items())
        balance = f"Their orders were not balanced: the last was {shares}."
    return _sentences(warning, counts, balance)


def _times(names: list[str], pairings: list[Pairing]) -> str:
    complete = [pairing for pairing in pairings if pairing.times]
    every = "both" if len(names) == 2 else "every character"
    if not complete:
        return f"No tester reached the goal with {every}." if pairings else ""
    tally = Tally.of(names, [pairing.fastest for pairing in complete])
    margin = practice = left_out = ""
    if len(names) == 2:
        gain = median(p.times[names[1]] - p.times[names[0]] for p in complete)
        ahead = f", in favour of {names[gain < 0]}" if round(gain, 2) else ""
        margin = f"The median difference is {abs(gain):.2f} s{ahead}."
    if len(complete) >= _PATTERN and all(p.fastest == p.tester.order[-1] for p in complete):
        practice = "Everyone was fastest with the last one played, which looks like practice."
    if missing := len(pairings) - len(complete):
        left_out = (
            f"Left out: {counted(missing, 'tester')} who did not reach the goal with {every}, "
            "which can flatter a character that is hard to finish with."
        )
    return _sentences(f"Fastest on the first finish: {_shares(tally)}", margin, practice, left_out)


def _ratings(names: list[str], pairings: list[Pairing]) -> str:
    ratings = [pairing.tester.ratings for pairing in pairings if pairing.has_rated_all]
    if not ratings:
        return ""
    tally = Tally.of(names, list(map(highest, ratings)))
    medians = listed(f"{median(r[name] for r in ratings):g} for {name}" for name in names)
    missing = len(pairings) - len(ratings)
    return _sentences(
        f"Rated highest: {_shares(tally)} The median out of 5 is {medians}.",
        f"Left out: {counted(missing, 'tester')} with a rating missing." if missing else "",
    )


def _shares(tally: Tally) -> str:
    (leader, wins), *others = tally.votes.items()
    shares = [f"{leader} for {counted(wins, 'tester')}", *(f"{n} for {v}" for n, v in others)]
    ties = f"; {counted(tally.ties, 'tie')} left out" if tally.ties else ""
    return f"{listed(shares)} ({shown_p(tally.p)}{ties})."
