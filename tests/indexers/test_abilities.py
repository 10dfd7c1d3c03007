from tests.indexers import abilities


def test_the_table_in_the_docs_is_up_to_date():
    written = abilities.PAGE.read_text(encoding="utf-8")

    assert abilities.table() in written, "Run: python -m tests.indexers.abilities"
    assert abilities.page() == written
