"""Signs for and against taking an English clause as a rule. Each weight is a number of SIGNs."""

from sessions.language.en.cue import Cue
from sessions.language.en.lexicon import MILESTONE, QUALITY, RECURRING
from sessions.language.wording import Wording, any_of, any_word

_MANNER = any_of(
    """often frequently separately individually atomically incrementally concisely briefly strictly
    early gracefully loudly silently verbatim exactly yourself manually locally"""
)
_DETERMINER = any_of(
    """a an the this that these those my our your its it them me all some more another both if how
    what"""
)
_CREATING = any_of(
    "add build create fix implement remove delete update change move rename replace generate"
)
_ERRAND = any_of(
    """update commit push merge close remove delete rename move add fix address review revert
    deprecate check look read pull switch go see clean create investigate"""
)
_DONE = any_of(
    """updated committed pushed merged closed removed deleted renamed moved added fixed addressed
    reviewed reverted deprecated replaced changed done resolved"""
)
_SOON = r"(?:\w+ly |also |now |first )?"

# An order about how to work, or about things of a kind, outlasts one about a thing at hand.
OF_ORDERS = {
    "things-of-a-quality": Cue(
        2,
        rf"^\S+ (?:in |with |on |for )?(?:\w+,? )?{QUALITY},? (?:\S+ ){{0,2}}"
        r"(?:\w*[^s\W]s|code|documentation)\b",
        matches=["write small functions"],
        misses=["write a small script"],
    ),
    "the-smallest": Cue(
        2,
        r"\b(?:smallest|simplest|fewest)\b"
        r"|\b(?:separate|one|its own) (?:commit|pr|branch|file|worktree) (?:for each|per)\b",
        matches=["make the smallest change", "make one commit per fix"],
        misses=["make one commit"],
    ),
    "commit-often": Cue(
        2,
        r"^commit (?:\S+ ){0,3}"
        r"(?:often|frequently|separately|individually|atomically|early|as you)",
        matches=["commit often"],
        misses=["commit it"],
    ),
    "manner": Cue(
        1,
        rf"\b{_MANNER}\b|\b(?:in|on|with|to|against) (?:\w+ )?{QUALITY}\b|\bconsistent\b",
        matches=["answer briefly"],
        misses=["answer the review"],
    ),
    "things-of-a-kind": Cue(
        1,
        rf"^\S+ (?!{_DETERMINER}\b)(?:[a-z]+ )?[a-z]{{2,}}(?:[^s\W]s|logy) "
        r"(?:in|with|as|to|by|and|on)\b",
        matches=["store dates in utc"],
        misses=["store the dates in utc"],
    ),
    "each-or-every": Cue(
        1,
        r"\b(?:each|every\w*|any\w*)\b",
        matches=["log every request"],
        misses=["log the request"],
    ),
    "place-of-work": Cue(
        1,
        r"^(?:use|work|commit|run|test)\b.*\b(?:branch|worktree|venv|env\w*|container|docker)\b",
        matches=["run things in the container"],
        misses=["stop the container"],
    ),
    "use-a-tool": Cue(
        1,
        r"^use (?!the )",
        matches=["use pnpm"],
        misses=["use the second one"],
    ),
    "thing-at-hand": Cue(
        -1,
        any_word(r"this that these those it them now again here above below line_\d+") + r"|#\d",
        matches=["run it again"],
        misses=["run tests often"],
    ),
    "makes-something": Cue(
        -1,
        rf"^{_CREATING}\b",
        matches=["add a toggle"],
        misses=["log every request"],
    ),
}

# "The title should be bold" asks for one change. A demand that holds in every case is a rule.
GENERAL_DEMAND = Wording(
    any_word(
        rf"""each every\w* all any\w* no not none nothing never always only regardless both same
        consistent\w* exactly if when\w* unless without at_(?:most|least) as_possible support avoid
        compatible works? errors? fail throw reject follow use before fully {QUALITY}"""
    )
    + rf"|^(?:i think )?(?!{_DETERMINER}\b)(?:\S+ )?\w+[^s\W]s should",
    matches=["it should reject empty names", "timestamps should carry a zone"],
    misses=["the title should be bold"],
)

DOUBTS = {
    "hearsay": Cue(
        2,
        any_word("seems? looks_like says said i_thought would_have supposed_to") + r"(?<!\bi said)",
        matches=["the docs said it must be set"],
        misses=["i said it must be set"],
    ),
    "guess": Cue(
        1,
        any_word(
            """i_(?:do_not_think|guess|wonder|assume|suspect|believe|feel) maybe
            (?:^|but_|and_)may_be perhaps probably might in_theory not_sure optionally
            if_you_(?:want|like) i_do_not_know"""
        )
        + r"|^\W*(?:or|alternatively|consider)\b",
        matches=["maybe use sqlite"],
        misses=["use sqlite"],
    ),
    "forecast": Cue(
        2,
        r"\bshould (?:\w+ly |now |already |just )?"
        r"(?:have (?:\w+ed|been|done)|be (?:fine|ok|good|enough|easy|there))\b",
        matches=["that should be enough"],
        misses=["that should be sorted by date"],
    ),
    "expected-result": Cue(
        2,
        r"^(?:i think )?(?:it|this|that|they) should (?:solve|fix|help|do|work\W*$|be \w+ing)"
        r"|should (?:now|already)\b",
        matches=["this should fix it"],
        misses=["this should never block"],
    ),
}

LASTING = Wording(
    any_word(r"not never always every\w* each any\w* only before until when\w* after"),
    matches=["docs must be updated with every change"],
    misses=["docs must be updated"],
)
# They count only where nothing LASTING is said.
ERRANDS = {
    "must-be-done": Cue(
        2,
        rf"\b(?:should|must|ha(?:s|ve) to|needs? to) {_SOON}be (?:\w+ )?{_DONE}\b",
        matches=["the changelog must be updated"],
        misses=["the output must be sorted"],
    ),
    "we-should-do": Cue(
        2,
        rf"\b(?:we|you) (?:\w+ )?(?:should|must|have to) {_SOON}{_ERRAND}\b",
        matches=["we should fix that"],
        misses=["you must use tabs"],
    ),
    "make-sure-to-look": Cue(
        2,
        r"\b(?:sure|ensure) (?:(?:to |you )(?:also )?(?:look|read|pull|switch|see|clean)"
        r"|we have an?)\b",
        matches=["make sure to look at the readme"],
        misses=["make sure to use tabs"],
    ),
}

# Before a cue: the clause tells of a duty in passing, and does not lay it down.
EMBEDDING = Wording(
    any_word("because since whether why how what where so if could_be")
    + r"|\b(?:which|who|\w+ that|they) (?:\w+ )?$",
    matches=["there is a worker that "],
    misses=["the worker "],
)
REASON = Wording(
    r" (?:so|because|since|to make sure|to ensure) ",
    matches=["enlarge it so i can read it"],
    misses=["also enlarge it"],
)
REMINDER = Wording(
    r"(?:^|\b(?:and|but|also|please|just|always) )"
    r"(?:remember|(?:keep|bear) in mind)(?: that| to|,| we| you)\b|let us (?:not|never) ",
    matches=["remember that we target 3.9", "let us not rename it"],
    misses=["i do not remember that"],
)
# The next two are for the clause that sets the condition.
STANDING_SCENE = Wording(
    rf"\b{RECURRING}\b|\bevery\b|\bbefore you {MILESTONE}|\bwhen (?:you|(?!\w+thing)\w+ing)\b",
    matches=["after each step", "when sorting"],
    misses=["when everything is ready"],
)
CONTINGENCY = Wording(
    r"\b(?:if|when|where) (?:in doubt|unsure|(?:any|some)thing (?:is )?(?:unclear|fails|breaks)"
    r"|(?:you|we) (?:\w+ )?(?:need|have to|find|hit|run into|encounter|get stuck"
    r"|are (?:un|not )sure|change|add|touch))",
    matches=["if you get stuck"],
    misses=["if it is ready"],
)
