"""The JSON that the commands print, as pydantic models.

The models are the promise to scripts, so they import nothing of the code that keeps it: a change
there fails a test instead of changing the promise. docs/json.md is generated from them.
"""

from sessions.schemas.outputs import OUTPUTS, json_schema, parse

__all__ = ["OUTPUTS", "json_schema", "parse"]
