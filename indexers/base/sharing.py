"""Opening a log so that its agent can still rename or delete it, which Windows would forbid."""

import os
import sys

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _GENERIC_READ = 0x8000_0000
    _SHARE_READ_WRITE_DELETE = 7
    _OPEN_EXISTING = 3
    _INVALID_HANDLE = wintypes.HANDLE(-1).value

    _create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    _create_file.restype = wintypes.HANDLE

    def open_shared(path: str, flags: int) -> int:
        """An `opener` for reading."""
        access = wintypes.DWORD(_GENERIC_READ)
        handle = _create_file(path, access, _SHARE_READ_WRITE_DELETE, None, _OPEN_EXISTING, 0, None)
        if handle == _INVALID_HANDLE:
            code = ctypes.get_last_error()
            raise OSError(None, ctypes.FormatError(code), path, code)
        return msvcrt.open_osfhandle(handle, flags)

else:
    open_shared = os.open
