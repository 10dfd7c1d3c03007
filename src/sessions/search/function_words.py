"""Words that hold a sentence together, and say nothing of what a session was about."""

_ENGLISH = """
    a an the this that these those some any each every both either neither such another
    i me my mine myself we us our ours you your yours he him his she her it its itself
    they them their theirs one ones someone something somewhere somehow anything everything
    am is are was were be been being do does did doing have has had having
    can could may might must shall should will would get gets got getting
    im ive youre youve weve theyre thats theres dont doesnt didnt isnt arent wasnt werent
    cant couldnt wont wouldnt shouldnt hasnt havent hadnt
    what when where which while who whom whose why how whether
    and or but nor so yet if then than because since although though as
    of in on at to for from by with without into onto about over under up down out off
    through during between among around after before again against via per
    not no there here very too also just only still even ever quite rather really
    maybe perhaps probably actually thing things stuff
"""
_WORDS = frozenset(_ENGLISH.split())
_PUNCTUATION = ",.;:!?()"

PARTICLES = "的了吗嗎呢吧啊那这這把我你のをはがにでとも"  # In text without spaces.


def is_function_word(typed: str) -> bool:
    """Whether a word is as common as "it" or "who". In capitals it is a name instead."""
    word = typed.strip(_PUNCTUATION).replace("'", "").replace("’", "")
    if len(word) > 1 and word.isupper():
        return False
    return word.lower() in _WORDS
