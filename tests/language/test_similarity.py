"""How much of a rule or a task must be left in a summary for it to count as kept."""

import pytest

from sessions.language.similarity import Context

TASK = "Translate the invoice header, footer, totals, labels and tooltips"


@pytest.mark.parametrize(
    ("summary", "fate"),
    [
        ("Next: translate the header, footer, totals and labels of the invoice.", "kept"),
        ("Next: translate the header, footer and totals of the invoice.", "kept"),
        ("Next: translate the header and footer of the invoice.", "unknown"),
        ("Next: translate the header of the invoice.", "dropped"),
    ],
    ids=["6 of 7 words", "5 of 7 words", "4 of 7 words", "3 of 7 words"],
)
def test_a_task_in_other_words_is_kept_while_most_of_it_is_there(summary, fate):
    assert Context([summary]).conveys(TASK, "task") == fate
