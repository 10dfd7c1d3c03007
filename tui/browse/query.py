"""The search box. It always has the focus, so it hands on the keys that mean nothing to it."""

import asyncio

from textual import events
from textual.suggester import Suggester
from textual.widgets import Input

from sessions.tui.browse.catalog import Catalog

_WHEN_EMPTY = {"?": "help", ":": "palette"}


class _Filters(Suggester):
    def __init__(self, catalog: Catalog) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._catalog = catalog

    async def get_suggestion(self, value: str) -> str | None:
        return next(iter(await asyncio.to_thread(self._catalog.completions, value)), None)


class QueryBox(Input):
    def __init__(self, catalog: Catalog) -> None:
        hint = "Search everything, or agent: project: since: in: file: has:"
        super().__init__(
            placeholder=hint, suggester=_Filters(catalog), select_on_focus=False, classes="stretch"
        )
        # A blink redraws the screen, and an idle app should cost nothing.
        self.cursor_blink = False

    def complete(self) -> bool:
        """Take the suggested end of a filter, if there is one."""
        offered = bool(self._suggestion) and self.cursor_at_end
        if offered:
            self.action_cursor_right()
        return offered

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        idle = ("submit", "copy", *(() if self.value else ("cursor_left", "cursor_right")))
        return action not in idle

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return (bool(self.value) or character not in _WHEN_EMPTY) and super().check_consume_key(
            key, character
        )

    async def on_key(self, event: events.Key) -> None:
        if not self.value and event.character in _WHEN_EMPTY:
            event.prevent_default()
            event.stop()
            await self.screen.run_action(_WHEN_EMPTY[event.character])
