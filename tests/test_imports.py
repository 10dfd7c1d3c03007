"""What imports what. `lint-imports` holds the layers; this looks inside them."""

import graphlib

import grimp
import pytest


@pytest.fixture(scope="module")
def graph():
    """Imports inside functions count. Those for type checkers alone do not."""
    return grimp.build_graph("sessions", exclude_type_checking_imports=True, cache_dir=None)


def test_no_module_imports_itself_through_others(graph):
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}

    # It raises an error that names the modules of a cycle.
    order = list(graphlib.TopologicalSorter(imports).static_order())

    assert order.index("sessions.model.events") < order.index("sessions.tui.app")
    assert "sessions.indexers.registry" in order
