"""Kimi Code keeps a lock file for each open session, which names its process."""

import os
from collections.abc import Iterator

from sessions.indexers.base.presence import Presence, Sign, json_files
from sessions.indexers.base.scan import Home
from sessions.indexers.kimi import root


class KimiPresence(Presence):
    def signs(self, home: Home) -> Iterator[Sign]:
        for path, fields in json_files(root(home), "locks/sessions/*.lock"):
            yield Sign(
                session=os.path.basename(path).removesuffix(".lock"),
                path=path,
                pid=fields["pid"],
                host=str(fields.get("hostname") or ""),
            )


PRESENCE = KimiPresence()
