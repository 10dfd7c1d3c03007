"""What the models have in common."""

from pydantic import BaseModel, ConfigDict


class Document(BaseModel):
    """A JSON object. The docstring under a field is its description in the docs and the schema."""

    # A later release may add fields, so unknown ones are kept.
    model_config = ConfigDict(extra="allow", use_attribute_docstrings=True, defer_build=True)
