"""What each tester is asked and plays, in order. Nothing here shows a character's name.

It is a generator: it yields a question or a lap, and the window sends back the answer.
"""

from collections.abc import Generator, Sequence
from typing import Any, NamedTuple

from sandbox.playtests.lap import Lap
from sandbox.playtests.plan import next_tester, open_frozen
from sandbox.playtests.results import Results, Tester

RATINGS = ("1  Bad", "2  Poor", "3  Fair", "4  Good", "5  Great")
_ENDINGS = {"goal": "You reached the goal", "out of time": "Time is up", "gave up": "Run ended"}


class Ask(NamedTuple):
    """Its answer is the index of what was chosen."""

    title: str
    answers: Sequence[str]
    notes: Sequence[str] = ()
    is_opinion: bool = False  # Then no answer is ready under the thumb.
    first: int = 0


class Type(NamedTuple):
    """Its answer is the text."""

    title: str
    text: str


class Play(NamedTuple):
    lap: Lap
    heading: str
    is_timed: bool


Steps = Generator[Ask | Type | Play, Any, None]


def protocol(results: Results) -> Steps:
    last = results.testers[-1] if results.testers else None
    tester = last if last and not last.has_chosen else None
    if tester:
        answers = [f"Carry on as {tester.id}", "Start with a new tester"]
        tester = None if (yield Ask(f"{tester.id} had not finished", answers)) else tester
    while True:
        if tester is None:
            tester = next_tester(results)
            if (yield _welcome(results, tester)):
                return
            results.save_tester(tester)
        for candidate in tester.order:
            if candidate not in tester.ratings:
                yield from _try_version(results, tester, candidate)
        yield from _choose(results, tester)
        thanks = Ask("Thank you", ["Next tester", "Type a note", "End the playtest"])
        while (answer := (yield thanks)) == 1:
            tester.note = yield Type(f"A note on {tester.id}", tester.note)
            results.save_tester(tester)
        if answer:
            return
        tester = None


def _welcome(results: Results, tester: Tester) -> Ask:
    notes = [
        f"You will play one course in {len(tester.order)} versions, rate each, and pick one.",
        "It is the versions that are being tested, not you. Go by how they feel.",
    ]
    return Ask(f"Welcome. You are tester {tester.id}", ["Begin", "End the playtest"], notes)


def _label(tester: Tester, candidate: str) -> str:
    """By place, so that one tester's talk of "version 2" tells the next nothing."""
    return f"Version {tester.order.index(candidate) + 1}"


def _try_version(results: Results, tester: Tester, candidate: str) -> Steps:
    plan, label = results.plan, _label(tester, candidate)
    title, trials = f"{label} of {len(tester.order)}", results.trials_of(tester, candidate)
    if plan.warm_up and not trials:
        yield Ask(title, ["Warm up"], [f"First, {plan.warm_up:g} seconds that do not count."])
        yield Play(Lap(open_frozen(results, candidate), plan.warm_up), f"{label}: warm-up", False)
    ending = trials[-1].ending if trials else None
    if ending in (None, "restarted"):
        yield Ask(title, ["Start the run"], ["Reach the goal. The clock starts when you move."])
    while ending not in _ENDINGS or (yield Ask(_ENDINGS[ending], ["Rate it", "Run it again"])):
        lap = Lap(open_frozen(results, candidate), plan.time_limit)
        yield Play(lap, label, True)
        ending = lap.save(results, tester, candidate).ending
    answer = yield Ask(
        f"How did {label.lower()} feel?", RATINGS, is_opinion=True, first=len(RATINGS) // 2
    )
    tester.ratings[candidate] = answer + 1
    results.save_tester(tester)


def _choose(results: Results, tester: Tester) -> Steps:
    labels = [_label(tester, candidate) for candidate in tester.order]
    answers = [*labels, "No preference", *(f"Remind me of {label.lower()}" for label in labels)]
    question = Ask("Which felt best?", answers, is_opinion=True, first=len(labels))
    while (again := (answer := (yield question)) - len(labels) - 1) >= 0:
        lap = Lap(open_frozen(results, tester.order[again]), results.plan.time_limit)
        yield Play(lap, f"{labels[again]}: practice", False)
    tester.has_chosen, tester.preference = True, [*tester.order, None][answer]
    results.save_tester(tester)
