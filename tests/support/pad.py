"""A gamepad that exists only inside SDL, which treats it exactly as it does a real one."""

import ctypes

import pygame

_GAME_CONTROLLER, _AXES, _BUTTONS = 1, 6, 15


class VirtualPad:
    def __init__(self):
        # Through one of pygame's own extensions, so that it is the SDL that pygame loaded.
        self._sdl = ctypes.CDLL(pygame.base.__file__)
        self._sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self._index = self._sdl.SDL_JoystickAttachVirtual(_GAME_CONTROLLER, _AXES, _BUTTONS, 0)
        self._handle = ctypes.c_void_p(self._sdl.SDL_JoystickOpen(self._index))
        assert self._handle, pygame.get_error()
        for trigger in (pygame.CONTROLLER_AXIS_TRIGGERLEFT, pygame.CONTROLLER_AXIS_TRIGGERRIGHT):
            self.move(trigger, -1)

    def press(self, button, down=True):
        self._sdl.SDL_JoystickSetVirtualButton(self._handle, button, int(down))

    def move(self, axis, value):
        """Set an axis from -1 to 1. Down is positive, and a trigger rests at -1."""
        self._sdl.SDL_JoystickSetVirtualAxis(
            self._handle, axis, max(round(value * 32767.5 - 0.5), -32768)
        )

    def unplug(self):
        self._sdl.SDL_JoystickDetachVirtual(self._index)
        self._sdl.SDL_JoystickClose(self._handle)
