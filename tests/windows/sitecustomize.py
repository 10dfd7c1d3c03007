"""Steers Python past two calls that crash Wine 8. `prepare` installs this file."""

import _winapi
import sys

sys.modules["_wmi"] = None  # `platform` then asks the registry.
del _winapi.CopyFile2  # `shutil` then copies by itself.
