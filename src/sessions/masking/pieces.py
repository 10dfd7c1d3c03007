"""The parts that the forms' patterns are built from, in re2's syntax."""

from sessions.masking.names import CHINESE_WORDS, HINT_WORDS, PASSWORD_WORDS, TOKEN_WORDS

QUOTE = r"""(?:\\*["'`]|&quot;)"""
# The next line may be numbered, quoted, or part of a diff.
LINE_BREAK = r"(?:\r?\n|\\n)(?: *[0-9]+(?:→|\t|[:|])| *>|[+-])?[ \t]*"
WORD_EDGE = r"(?:\b|\\[nrt]|%[0-9A-F]{2})"  # Also after an escape in JSON or in a URL.
LATER = r"(?:(?:[^\n|;&]|\\\r?\n)*?\s)??"  # In the same command, which may go on over lines.
GAP = r"[^\n\w./-]+-*"  # Between two words.

# Names. Each is one group, from the telling word to the name's end.
_NAME_END = r"[sS]?[0-9]*(?:[_.-][A-Za-z0-9]+|[A-Z][a-z]+){0,2}"
CHINESE_NAME = rf"({CHINESE_WORDS})"
PASSWORD_NAME = rf"((?:{PASSWORD_WORDS})[0-9]?|{CHINESE_WORDS})"
SURE_NAME = rf"((?:{PASSWORD_WORDS}|{TOKEN_WORDS})[sS]?|{CHINESE_WORDS})"
ANY_NAME = rf"((?:{PASSWORD_WORDS}|{TOKEN_WORDS}|{HINT_WORDS}){_NAME_END}|{CHINESE_WORDS})"
# A hint with only a space after it is mostly prose, unless it ends an option or a longer name.
SPACED_NAME = (
    rf"((?:{PASSWORD_WORDS}|{TOKEN_WORDS})[0-9]?(?:_[A-Z]+){{0,2}}|{CHINESE_WORDS}"
    r"|[_.-](?:key|pass|auth|salt)|[a-z]pass|[a-z]Key|(?i:bearer))"
)

# What may stand between a name and its value.
AFTER_NAME = rf"{QUOTE}?(?:[\])}}]|\[[0-9]*\]|\*\*|）|】)?"
_TYPE = r"(?:\??: ?[A-Za-z&][\w&'.<>\[\]|? ]*| (?:As )?(?i:string|text))"
_OPERATOR = (
    rf"(?:{_TYPE}? *(?:[?:+!=]|\|\||\?\?)?==?>?"  # name: str = value
    r"|[ \t]*(?:[:=]|：|＝|<-|->|\|\||\?\?)(?:\*\*)?"  # name: value
    r"|:-)"  # ${NAME:-value}
)
_WRAPPER = (
    rf"(?:[|>]-?{LINE_BREAK}"  # A block in YAML.
    r"""|\[\s*|“|「|‘|\*\*|<!\[CDATA\[|""|''"""
    r"|(?:new )?(?:\[\]byte|Secret\w*|String(?:::from)?|Some)\()"
)
_ASSIGNMENT = rf"{AFTER_NAME}{_OPERATOR}[ \t]*(?:{LINE_BREAK})?{_WRAPPER}?"
_TAG_END = rf"{QUOTE}?>(?:{LINE_BREAK})?(?:<!\[CDATA\[)?"  # <name>value</name>
_NEXT_FIELD = (  # {"name": "NAME", "value": "value"}
    rf"{QUOTE}?(?:</\w+>|,| \{{)? *(?:{LINE_BREAK})?(?:<|--|{QUOTE})?"
    rf"(?:[A-Za-z]*[Vv]alue|default|string|body|content){QUOTE}?(?: *[:=] *|>| )"
)
GIVEN = rf"(?:{_ASSIGNMENT}|{_TAG_END}|{_NEXT_FIELD})"
_VERB = r"(?:[ \t]+(?:is:? |to |\| +)?|[ \t]*(?:是|为|為|改成|改为|设为|设置为)(?:：|:)? *)"
NEXT_WORD = rf"(?:{AFTER_NAME}{_VERB}(?:“|「|\*\*)?|{QUOTE}, *)"

# Values. Each is one group, of which only the start is used.
# Most values under a name are plain code. The stricter patterns pass over it, for speed.
VALUE = r"([!-~]{4})"
_ODDITIES = (
    r"[A-Za-z][0-9]|[0-9][A-Za-z]",  # a digit beside a letter
    r"\w[!@#%^&+]\w",  # a sign within
    r"[a-z][A-Z]+[a-z][A-Z]|[A-Z]{2}[a-z]+[A-Z]{2}",  # quick changes of case
    r"[a-z]{13}|[0-9]{9}",  # a long run
    r"(?i:[jqvxz][bdfghjkmnqrvwxz]|[bcfghkmpvwy][jqz]|[fghkwy][bdfkvwx])",  # a rare pair
)
ODD_VALUE = rf"""((?:[bruL@]?{QUOTE})?[^\s"']*?(?:{"|".join(_ODDITIES)}))"""
_NOISES = (
    r"[0-9][A-Za-z]+[0-9]",  # letters between digits
    r"[a-z][A-Z]+[a-z][a-z]?[A-Z]+[a-z][a-z]?[A-Z]",  # many changes of case
    r"[0-9][!@#$%^&*]\w|\w[!@#$%^&*][0-9]",  # a sign beside a digit
)
NOISY_VALUE = rf"""({QUOTE}?[\w+/!@#$%^&*-]*?(?:{"|".join(_NOISES)}))"""
