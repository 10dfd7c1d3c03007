"""Fails if a dependency is installed at another version than its floor. `lowest` runs it."""

import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

PYPROJECT = Path(__file__).parents[2] / "pyproject.toml"


def untried_floors():
    project = tomllib.loads(PYPROJECT.read_text("utf-8"))["project"]
    for line in project["dependencies"] + project["optional-dependencies"]["dev"]:
        requirement = Requirement(line)
        if requirement.marker and not requirement.marker.evaluate():
            continue
        installed = Version(version(requirement.name))
        for bound in requirement.specifier:
            if bound.operator == ">=" and Version(bound.version) != installed:
                yield f"{line}: the lowest that can be installed is {installed}"


if __name__ == "__main__":
    sys.exit("\n".join(untried_floors()) or 0)
