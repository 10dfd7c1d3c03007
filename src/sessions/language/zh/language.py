"""Chinese, behind the interface that every language has."""

from sessions.language.interface import Language
from sessions.language.zh import claims, headings, lexicon, rule_cues, spelling, vocabulary
from sessions.language.zh.bans import BANS
from sessions.language.zh.clauses import CLAUSES
from sessions.language.zh.consent import CONSENT
from sessions.language.zh.hints import HINTS
from sessions.language.zh.lifting import LIFTING
from sessions.language.zh.prohibitions import PROHIBITIONS
from sessions.language.zh.todos import TODOS

CHINESE = Language(
    is_used_in=spelling.is_chinese,
    respell=spelling.simplified,
    token=f"{lexicon.HAN}+",
    terms_of=vocabulary.terms_of,
    rule_weight=rule_cues.weight,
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
