"""A gamepad that exists only inside SDL, which treats it exactly as it does a real one."""

import ctypes
import sys
from ctypes import c_char_p, c_int, c_uint16, c_uint32, c_void_p

import pygame

from sandbox.workspace.bindings import PAD_BUTTONS

AXES = ("leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger")
_OnRumble = ctypes.CFUNCTYPE(c_int, c_void_p, c_uint16, c_uint16)


def sdl_library():
    """Return the very SDL that pygame has loaded."""
    # Windows finds a loaded library by its name. Elsewhere, pygame's own extension leads to it.
    return ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)


class _Description(ctypes.Structure):
    """SDL_VirtualJoystickDesc."""

    _fields_ = (
        ("version", c_uint16),
        ("is_gamepad", c_uint16),
        ("counts", c_uint16 * 3),  # Axes, buttons and hats.
        ("usb_ids", c_uint16 * 3),
        ("masks", c_uint32 * 2),
        ("name", c_char_p),
        ("unused_before", c_void_p * 3),
        ("on_rumble", _OnRumble),
        ("unused_after", c_void_p * 3),
    )


class VirtualPad:
    """Unless `known`, SDL sees a bare joystick, and its controls go by number."""

    plugged_in = []  # SDL keeps a pointer to each one's callback.

    def __init__(self, name="Virtual Pad", known=True, vendor=0, product=0):
        self._sdl = sdl = sdl_library()
        sdl.SDL_JoystickOpen.restype = c_void_p
        self.rumbles = []
        self._description = _Description(
            1, known, (6, 15, not known), (vendor, product), name=name.encode()
        )
        self._description.on_rumble = _OnRumble(lambda _, low, high: self.rumbles.append(low) or 0)
        index = sdl.SDL_JoystickAttachVirtualEx(ctypes.byref(self._description))
        self._handle = c_void_p(sdl.SDL_JoystickOpen(index))
        assert self._handle, pygame.get_error()
        self._id = sdl.SDL_JoystickInstanceID(self._handle)
        self.plugged_in.append(self)

    def press(self, button, down=True):
        number = PAD_BUTTONS.index(button) if isinstance(button, str) else button
        self._sdl.SDL_JoystickSetVirtualButton(self._handle, number, int(down))

    def move(self, axis, value):
        """Set a stick from -1 to 1, with down positive, or a named trigger from 0 to 1."""
        value = 2 * value - 1 if axis in AXES[4:] else value
        number = AXES.index(axis) if isinstance(axis, str) else axis
        self._sdl.SDL_JoystickSetVirtualAxis(self._handle, number, round(value * 32767.5 - 0.5))

    def hat(self, bits):
        self._sdl.SDL_JoystickSetVirtualHat(self._handle, 0, bits)

    def unplug(self):
        ids = map(self._sdl.SDL_JoystickGetDeviceInstanceID, range(self._sdl.SDL_NumJoysticks()))
        self._sdl.SDL_JoystickDetachVirtual(list(ids).index(self._id))
        self._sdl.SDL_JoystickClose(self._handle)


def tap(frames, pad, *buttons):
    """Press and release each, with `frames` letting the window see it."""
    for button in buttons:
        for down in (True, False):
            pad.press(button, down)
            frames(1)
