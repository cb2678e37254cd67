"""Whether another program is still writing a file. Only Windows can be asked."""

import ctypes
import sys
from pathlib import Path

if sys.platform == "win32":
    from ctypes import wintypes

    _READ, _SHARE_ALL_BUT_WRITING, _OPEN_EXISTING, _SHARING_VIOLATION = 0x80000000, 5, 3, 32
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateFileW.restype = wintypes.HANDLE

    def is_being_written(path: Path) -> bool:
        """Windows refuses to open a file for reading alone while a writer has it."""
        opened = _kernel.CreateFileW(
            str(path), wintypes.DWORD(_READ), _SHARE_ALL_BUT_WRITING, None, _OPEN_EXISTING, 0, None
        )
        if opened == wintypes.HANDLE(-1).value:
            return ctypes.get_last_error() == _SHARING_VIOLATION
        _kernel.CloseHandle(wintypes.HANDLE(opened))
        return False

else:

    def is_being_written(path: Path) -> bool:
        return False
