"""How plans and orders name things to deliver, in English."""

from sessions.language.en.lexicon import MAKING
from sessions.language.interface import TodoWords
from sessions.language.wording import Wording, any_of, any_word

_WRITING = any_of(
    "create write add document generate save produce draft update put export output record"
)

TODOS = TodoWords(
    joint=Wording(
        rf"(?i:,? (?:and then|and|then) (?={MAKING}\b)|[,;] (?={MAKING}\b))",
        matches=["Fix the cart and write docs/cart.md", "Fix the cart; Add two tests"],
        misses=["Fix the cart and the checkout"],
    ),
    step_heading=Wording(
        r"(?i:(?:step|phase|task|stage|part|change)\s*\d+|\d+[.):]\s)",
        at="start",
        matches=["Step 2: Add the route", "3. Write the tests"],
        misses=["Changes", "3.11 support"],
    ),
    over_steps=Wording(
        r"(?i:\b(?:steps|tasks|todos?|deliverables)\b)",
        matches=["Implementation Steps", "TODO"],
        misses=["Overview"],
    ),
    over_no_steps=Wording(
        "(?i:verif|context|background|risk|question|assumption|option|alternativ|decision"
        "|reproduc|problem|finding)",
        matches=["Verification", "Steps to reproduce", "Open questions"],
        misses=["Implementation"],
    ),
    hints_at_tests=Wording("test", matches=["Add three tests"], misses=["Add three routes"]),
    writes=Wording(
        rf"^{_WRITING}\b",
        matches=["write notes.md", "export the rows to out.csv"],
        misses=["the script can write notes.md", "writer.py is slow"],
    ),
    destination=Wording(
        r"^\S+|\b(?:in|into|to|as|at|called|named|file|script)",
        at="whole",
        matches=["create", "into"],
        misses=["look over"],
    ),
    reference=Wording(
        any_word("for of from like see using based about that which similar same according"),
        matches=["write docs for", "add a route like the one in"],
        misses=["write the summary to"],
    ),
    tests=Wording(r"\btests?\b", matches=["add a test to"], misses=["add the latest rows to"]),
    numbers=("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    counted_tests=Wording(
        r" (?:[a-z-]+ ){0,2}(?:tests|test cases)\b",
        at="start",
        matches=[" tests", " new unit tests", " test cases"],
        misses=[" routes and then some tests"],
    ),
    hints_at_file=Wording("file", matches=["Create a Makefile"], misses=["Create a route"]),
    articles=Wording("an? |the |new ", at="whole", matches=["a ", "new "], misses=["old "]),
    condition=Wording(
        any_word("if when whenever unless each_time always"),
        matches=["update notes.md when you finish a task"],
        misses=["update notes.md"],
    ),
)
