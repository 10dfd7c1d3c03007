"""A real terminal, from a tmux server of the test's own."""

import subprocess
import tempfile
import time

PATIENCE_SECONDS = 90


def wait_for(condition, explain=lambda: ""):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting.\n{explain()}"
        time.sleep(0.2)
    return result


class Terminal:
    def __init__(self, folder, *argv):
        self._sockets = tempfile.TemporaryDirectory()
        self.socket = f"{self._sockets.name}/tmux"
        keep_screen = ("set-option", "-g", "remain-on-exit", "on", ";")
        self._tmux(
            *keep_screen, "new-session", "-d", "-x", "160", "-y", "60", "-c", str(folder), *argv
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._tmux("kill-server")
        self._sockets.cleanup()

    def screen(self):
        return self._tmux("capture-pane", "-p", "-J", "-S", "-200")

    def wait_for(self, condition):
        return wait_for(condition, self.screen)

    def expect(self, text):
        self.wait_for(lambda: text in self.screen())

    def enter(self, text):
        # Codex holds quick keys back, and takes a "?" in its still empty box for the help key.
        words = text.removesuffix("?")
        self._tmux("send-keys", "-l", words)
        self.expect(words)
        if words != text:
            self.press("?")
            self.expect(text)
        time.sleep(0.5)  # An Enter that follows at once is taken for part of a paste.
        self.press("Enter")

    def press(self, key):
        self._tmux("send-keys", key)

    def _tmux(self, *words):
        argv = ["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *words]
        return subprocess.run(argv, check=True, capture_output=True, text=True).stdout
