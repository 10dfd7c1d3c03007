"""English, behind the interface that every language has."""

from sessions.language.en import claims, headings, lexicon, rule_weight, spelling, vocabulary
from sessions.language.en.bans import BANS
from sessions.language.en.clauses import CLAUSES
from sessions.language.en.consent import CONSENT
from sessions.language.en.hints import HINTS
from sessions.language.en.lifting import LIFTING
from sessions.language.en.prohibitions import PROHIBITIONS
from sessions.language.en.todos import TODOS
from sessions.language.interface import Language

ENGLISH = Language(
    is_used_in=lambda text: True,
    respell=spelling.respell,
    token=vocabulary.TOKEN,
    terms_of=vocabulary.terms_of,
    rule_weight=rule_weight.weight,
    without_fillers=lexicon.bare,
    opens_with_verb=lexicon.opens_with_verb,
    is_question=headings.is_question,
    prohibitions=PROHIBITIONS,
    clauses=CLAUSES,
    headings=headings.HEADINGS,
    bans=BANS,
    consent=CONSENT,
    hints=HINTS,
    lifting=LIFTING,
    todos=TODOS,
    claims=claims,
)
