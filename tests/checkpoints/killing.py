"""Kills a process with SIGKILL at a chosen one of its file operations."""

import os
import signal
import warnings

import pytest

OPERATIONS = ("rename", "replace", "link", "symlink", "unlink", "fsync", "rmdir", "chmod", "mkdir")


def killed_at(count, work, operations=OPERATIONS, only=""):
    """Run `work` in a child that dies before its `count`th operation on a path holding `only`.

    Returns whether it died: with fewer operations than that, it runs to its end.
    """
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    # Other tests leave threads.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if child:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return bool(status)

    def counting(real):
        def call(*arguments, **options):
            nonlocal count
            count -= only in str(arguments)
            if not count:
                os.kill(os.getpid(), signal.SIGKILL)
            return real(*arguments, **options)

        return call

    try:
        for name in operations:
            setattr(os, name, counting(getattr(os, name)))
        work()
        os._exit(0)
    finally:
        os._exit(1)
