"""How a person agrees to a stopped step, or refuses it.

A plain yes or no from other languages is here too, until those have folders of their own.
"""

from sessions.language.interface import ConsentWords
from sessions.language.wording import Wording, any_of, any_word

_YES = any_word(
    "y yes yeah yep yup sure approved? confirm(?:ed)? allow(?:ed)? absolutely of_course "
    "ja oui sí sim да"
)
_GO_AHEAD = any_word(
    """go_ahead go_for_it proceed anyway i_(?:approve|allow|confirm|insist) override
    my_(?:permission|approval|go.ahead) (?:just|only)_this_once"""
)
# As in "do it" and "you can delete it", which point back at the step.
_DO_IT = (
    r"(?:^|[,;:] |\b(?:please|just|can|may|ok|okay|fine|then|to) )"
    + any_of("do run delete remove push commit edit change overwrite install read")
    + r" (?:it|that|them|so)\b(?! (?:later|tomorrow|myself|yourself|when|if))"
)

CONSENT = ConsentWords(
    agrees=Wording(
        rf"^\W*{_YES}|{_GO_AHEAD}|{_DO_IT}|^\W*(?:はい|네)(?:\W|$)",
        matches=["yes", "please go ahead", "you can delete it"],
        misses=["yesterday", "just do it later"],
    ),
    refuses=Wording(
        any_word(
            """no nope not never cannot leave keep skip stop wait instead except without
            hold_(?:on|off) cancel nein nicht non pas нет не"""
        )
        + "|いいえ|ないで|아니",
        matches=["leave it", "nein"],
        misses=["noted"],
    ),
    idiom=Wording(
        any_word(
            r"""no_(?:problem|worries) why_not (?:do_not|never)_(?:mind|care|worry)
            do_not_need_(?:it|them|that) no_longer_need\w* keep_going"""
        ),
        matches=["no problem"],
        misses=["no"],
    ),
    okay=Wording(
        any_of(
            """okay ok fine alright all_right go (?:that|it)_is_(?:fine|okay|ok) sounds_good
            you_(?:can|may) please_do 👍"""
        ),
        at="whole",
        matches=["that is fine"],
        misses=["that is odd"],
    ),
    courtesy=Wording(
        "please|thanks",
        at="whole",
        matches=["thanks"],
        misses=["ok"],
    ),
)
