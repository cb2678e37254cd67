"""Keeps Python's cycle collector from stalling a frame.

The timeline is some 200,000 objects, and searching them takes several frames. So new objects are
searched often and then frozen, and the frozen ones are searched when no one will feel it.
"""

import gc

_YOUNG_EVERY = 1.0  # s
_FREEZE_EVERY = 12.0  # s. Each time, a Pymunk space that is soon to be garbage is frozen too.
_SOONEST, _LATEST = 20.0, 600.0  # s between searches of everything.
_SAVE_COSTS = 12.0  # s. Each save leaves old code behind, and so brings that search nearer.


class GcScheduler:
    def __init__(self) -> None:
        self._since_young = self._since_freeze = self._since_all = 0.0
        self._was_idle = False
        gc.freeze()

    def close(self) -> None:
        gc.unfreeze()

    def notice_save(self) -> None:
        self._since_all += _SAVE_COSTS

    def tidy(self, dt: float, is_idle: bool) -> None:
        """Call it once a frame. The game `is_idle` while it is paused or behind a menu."""
        self._since_young += dt
        self._since_freeze += dt
        self._since_all += dt
        has_just_stopped, self._was_idle = is_idle and not self._was_idle, is_idle
        if self._since_all > (_SOONEST if has_just_stopped else _LATEST):
            gc.unfreeze()
            self._since_all, self._since_freeze = 0.0, _FREEZE_EVERY
        elif self._since_young < _YOUNG_EVERY:
            return
        gc.collect()
        self._since_young = 0.0
        if self._since_freeze >= _FREEZE_EVERY:
            gc.freeze()
            self._since_freeze = 0.0
