from tests.checkpoints.conftest import project

__all__ = ["project"]
