"""What a check is about. It stands alone because hooks need it, and cannot afford the model."""

from typing import Literal

CheckKind = Literal["tests", "build", "lint", "types"]
