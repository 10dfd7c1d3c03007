from tests.checkpoints.conftest import project
from tests.tui.conftest import demo

__all__ = ["demo", "project"]
