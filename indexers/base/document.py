"""Reading a log that its agent rewrites whole. The store merges each reading with the last."""

from collections.abc import Iterator
from typing import Any

from sessions.indexers.base.reader import Reader, State
from sessions.indexers.base.records import load_file
from sessions.model.batch import Batch


class DocumentReader(Reader[State]):
    def tell(self, document: Any) -> None:
        """Record all that the document holds."""
        raise NotImplementedError

    def load(self) -> Any:
        return load_file(self.source.path)

    def batches(self) -> Iterator[Batch]:
        self._restarted = True
        document = self.load()
        if document is None:
            self.report("a document that is torn or not JSON")
        else:
            self.attempt(self.tell, document)
        self.state.sessions.clear()
        yield self.flush()
