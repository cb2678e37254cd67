"""Finds a player for each pad in the window, and brings in those who join."""

import pygame

from sandbox.app.input.devices import Devices
from sandbox.app.input.pad_events import PAD_DOWN, PAD_PLUGGED
from sandbox.simulation.session import Session


def seat_pad(event: pygame.Event, devices: Devices, session: Session, may_join: bool) -> str:
    """Return news if the event was a request to join, which is then all that it does."""
    if event.type not in (PAD_PLUGGED, PAD_DOWN):
        return ""
    pad, is_playing, pressed = event.pad, session.stage.is_playing, event.type == PAD_DOWN
    joining = pressed and may_join and not (pad.player is not None and is_playing(pad.player))
    # All sorts of devices pose as joysticks, so an unknown one waits to be pressed.
    if joining or (pad.player is None and (pressed or pad.is_known)):
        pad.player = None
        devices.seat(pad, is_playing, joining)
    if joining and pad.player is None:
        return "Four can play, and four are playing"
    if joining and not is_playing(pad.player):
        session.join(pad.player)
        return f"Player {pad.player + 1} joined"
    return ""
