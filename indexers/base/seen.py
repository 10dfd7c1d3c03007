"""Recognises a record that an agent writes again, as when it saves its session twice."""

from msgspec import Struct

from sessions.indexers.base.recorder import fingerprint, remember


class Seen(Struct):
    """The latest records of one sort. A call that came again would lose its result."""

    prints: dict[str, bool] = {}

    def again(self, *identity: object) -> bool:
        """Whether this record came before. Notes it if not."""
        digest = fingerprint(repr(identity))
        if digest in self.prints:
            return True
        remember(self.prints, digest, True)
        return False
