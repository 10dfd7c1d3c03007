"""The forms in which secrets are written. Each has a pattern for re2, and a function that finds them in a match.

A pattern's last group is where the value starts. A group before it holds the telling word.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from sessions.masking.names import (
    CHINESE_WORDS,
    HINT_WORDS,
    PASSWORD_WORDS,
    TOKEN_WORDS,
    Telling,
    telling,
)
from sessions.masking.reading import Value, name_at, next_item, value_at
from sessions.masking.tokens import TOKENS, UNPREFIXED_TOKENS
from sessions.masking.values import Syntax, is_secret

Span = tuple[int, int]
Finder = Callable[[str, Any], Iterator[Span]]


class Form(NamedTuple):
    pattern: str
    find: Finder
    # A simpler pattern that every match holds, for the quick test. Packed text has no line starts.
    telltale: str = ""


_QUOTE = r"""(?:\\*["'`]|&quot;)"""
_LINE_BREAK = (
    r"(?:\r?\n|\\n)(?: *[0-9]+(?:→|\t|[:|])| *>|[+-])?[ \t]*"  # Also numbered, or in a diff.
)
_NAME_END = r"[sS]?[0-9]*(?:[_.-][A-Za-z0-9]+|[A-Z][a-z]+){0,2}"
_PASSWORD_NAME = rf"((?:{PASSWORD_WORDS})[0-9]?|{CHINESE_WORDS})"
_SURE_NAME = rf"((?:{PASSWORD_WORDS}|{TOKEN_WORDS})|{CHINESE_WORDS})"
_ANY_NAME = rf"((?:{PASSWORD_WORDS}|{TOKEN_WORDS}|{HINT_WORDS}){_NAME_END}|{CHINESE_WORDS})"
# A hint with only a space after it is mostly prose, unless it ends an option or a longer name.
_SPACED_NAME = (
    rf"((?:{PASSWORD_WORDS}|{TOKEN_WORDS})[0-9]?(?:_[A-Z]+){{0,2}}|{CHINESE_WORDS}"
    r"|[_.-](?:key|pass|auth|salt)|(?:store|key)pass|[a-z]Key|(?i:bearer))"
)
_AFTER_NAME = rf"{_QUOTE}?(?:[\])}}]|\[[0-9]*\]|\*\*|）|】)?"
_TYPE = r"(?:\??: ?[A-Za-z&][\w&'.<>\[\]|? ]*| (?:As )?(?i:string|text))"
_OPERATOR = (
    rf"(?:{_TYPE}? *(?:[?:+!=]|\|\||\?\?)?==?>?|[ \t]*(?:[:=]|：|＝|<-|->|\|\||\?\?)(?:\*\*)?|:-)"
)
_WRAPPER = (
    r"(?:[|>]-?" + _LINE_BREAK + r"|\[\s*|“|「|‘|\*\*|<!\[CDATA\[|\"\"|''"
    r"|(?:new )?(?:\[\]byte|Secret\w*|String(?:::from)?|Some)\()"
)
_VALUE = r"([!-~]{4})"
# Most values under a telling name are plain code. These pass over it, before Python has to look.
_TURNS = r"[0-9][A-Za-z]+[0-9]|[a-z][A-Z]+[a-z][a-z]?[A-Z]+[a-z][a-z]?[A-Z]"
_UNSPEAKABLE = r"(?i:[jqvxz][bdfghjkmnqrvwxz]|[bcfghkmpvwy][jqz]|[fghkwy][bdfkvwx])"
_ODD = r"[A-Za-z][0-9]|[0-9][A-Za-z]|\w[!@#%^&+]\w|[a-z][A-Z]+[a-z][A-Z]|[A-Z]{2}[a-z]+[A-Z]{2}|[a-z]{13}|[0-9]{9}"
_ODD_VALUE = rf"""((?:[bruL@]?{_QUOTE})?[^\s"']*?(?:{_ODD}|{_UNSPEAKABLE}))"""
_NOISY_WORD = rf"({_QUOTE}?[\w+/!@#$%^&*-]*?(?:{_TURNS}|[0-9][!@#$%^&*]\w|\w[!@#$%^&*][0-9]))"
_GAP = r"[^\n\w./-]+-*"
_LATER = r"(?:(?:[^\n|;&]|\\\r?\n)*?\s)??"  # In the same command, which may go on over lines.

_PREFIXED_STRING = re.compile(r"""[bruL@](?=\\*["'])""")
_YAML_WORD = re.compile(r": +[a-z]{6,}(?:\r?\n|\Z)")
_BASE64_RUN = re.compile(
    r"(?<!\\)[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/=]{4,}(?=[^A-Za-z]*n?[^A-Za-z]*\Z)"
)
_WORD_START = re.compile(r"""[^!-~](?=[!-~])|[=:,(>|]""")
_KEY_LIKE = re.compile(r"[\w+/=!@#$%^&*~?-]+(?:\.[\w-]{6,})*")
_COOKIE = re.compile(r"=([^;\s]+)")
# What follows `-p` for `docker` and `find`, when a database is only their argument.
_OTHER_OPTION = re.compile(r"[0-9.]+:[0-9:]+(?:/\w+)?|rint[0f]?|rune")


def _whole(text: str, match: Any) -> Iterator[Span]:
    yield match.span(1)


def _key_body(text: str, match: Any) -> Iterator[Span]:
    """Its lines may have numbers or diff signs before them. With no long run early on, it is code."""
    start, end = match.span(1)
    if re.search(r"[A-Za-z0-9+/]{32}", text[start : min(end, start + 300)]):
        yield from (run.span() for run in _BASE64_RUN.finditer(text, start, end))


def _exactly(name: Telling, syntax: Syntax) -> Finder:
    """For a pattern whose one group is the whole value."""

    def find(text: str, match: Any) -> Iterator[Span]:
        start, end = match.span(1)
        if is_secret(text[start:end], name, syntax):
            yield start, end

    return find


def _password_argument(text: str, match: Any) -> Iterator[Span]:
    value = value_at(text, match.start(1))
    if _OTHER_OPTION.fullmatch(value.text):
        return
    if is_secret(value.text, Telling.PASSWORD, Syntax.SETTING):
        yield value.start, value.end


def _cookies(text: str, match: Any) -> Iterator[Span]:
    for cookie in _COOKIE.finditer(text, *match.span(1)):
        if is_secret(cookie[1], Telling.QUALIFIED, Syntax.PROSE):
            yield cookie.span(1)


def _assigned(text: str, match: Any) -> Iterator[Span]:
    name = name_at(text, *match.span(1))
    level = telling(name)
    if level is Telling.NOTHING:
        return
    start = match.start(2)
    if _PREFIXED_STRING.match(text, start):
        start += 1
    operator = text[match.end(1) : start]
    value: Value | None = value_at(text, start)
    while value and is_secret(value.text, level, _syntax(text, name, operator, value)):
        yield value.start, value.end
        value = next_item(text, value) if "[" in operator else None


def _syntax(text: str, name: str, operator: str, value: Value) -> Syntax:
    if operator == "=" and (name.isupper() or name.startswith("-")):
        return Syntax.SETTING
    if value.quoted or (">" in operator and text.startswith("</", value.end)):
        return Syntax.QUOTED
    if operator.endswith(">") and not operator.endswith(("=>", "->")):
        return Syntax.NEARBY  # It was no element, but perhaps `<your-password>`.
    if "\n" in operator and not any(sign in operator for sign in "|>") and "value" not in operator:
        return Syntax.NEARBY  # The line below may as well be the first of a block.
    if _YAML_WORD.match(text, value.start - len(operator)):
        return Syntax.QUOTED
    return Syntax.BARE


def _next_word(text: str, match: Any) -> Iterator[Span]:
    """After an option, in a table's row, as a call's argument, or in a sentence."""
    name = name_at(text, *match.span(1))
    value = value_at(text, match.start(2))
    in_prose = name.isalpha() or " " in name or text[value.start - 1] == "`"
    if is_secret(value.text, telling(name), Syntax.PROSE if in_prose else Syntax.BARE):
        yield value.start, value.end


def _after_chinese(text: str, match: Any) -> Iterator[Span]:
    """The first Latin word after more Chinese may be anything, so it must be random."""
    value = value_at(text, match.start(2))
    if is_secret(value.text, Telling.QUALIFIED, Syntax.PROSE):
        yield value.start, value.end


def _nearby(text: str, match: Any) -> Iterator[Span]:
    """Every word from the name to the noisy one is a candidate."""
    level = telling(name_at(text, *match.span(1)))
    if level < Telling.TOKEN:
        return
    for word in _WORD_START.finditer(text, match.end(1), match.end()):
        value = value_at(text, word.end())
        is_whole = value.quoted or _KEY_LIKE.fullmatch(value.text)
        if is_whole and is_secret(value.text, level, Syntax.NEARBY):
            yield value.start, value.end
            return


def _uncounted(pattern: str) -> str:
    """Long counts multiply the states of the quick test. Eight characters are selective enough."""
    pattern = pattern.replace("{0,40}", "*")
    return re.sub(r"\{[0-9]{2}[0-9,]*\}(?:\\b)?(?=\||$)", "{8}", pattern)


_WORD_EDGE = r"(?:\b|\\[nrt]|%[0-9A-F]{2})"  # Also after an escape in JSON or in a URL.
_KNOWN = "|".join(TOKENS.values())
_BY_SHAPE = (
    Form(rf"{_WORD_EDGE}({_KNOWN})", _whole, _uncounted(_KNOWN)),
    *(Form(rf"{_WORD_EDGE}({token})", _whole, part) for token, part in UNPREFIXED_TOKENS.values()),
    Form(
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?s:.*?))(?:-----END|\z)",
        _key_body,
        "PRIVATE KEY",
    ),
    Form(
        r"(?m:^)((?:[ +-]?[A-Za-z0-9+/=]{4,}\r?\n)+)[ +-]?-----END [A-Z ]*PRIVATE KEY",
        _key_body,
        "PRIVATE KEY",
    ),
    # A private key's first line in base64, as in a kubeconfig. Its kind is in the next characters.
    Form(r"(LS0tLS1CRUdJTiB(?:SU0EgUFJJ|QUklWQVRF|FQyBQUklW|PUEVOU1NI)[A-Za-z0-9+/=]+)", _whole),
    Form(
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|/bot/v2/hook)/([\w/-]{24,})",
        _whole,
    ),
)
_password = _exactly(Telling.PASSWORD, Syntax.SETTING)
_IN_ADDRESSES = (
    Form(
        r"://([\w-]{20,})(?::|:x-oauth-basic)?@",
        _exactly(Telling.HINT, Syntax.SETTING),
        r"://[\w:-]+@",
    ),
    # Digits, then `?` or `#`, are a port before a query.
    Form(r"""://[^\s:/@"']*:([0-9]*[^\s/"'?#0-9][^\s/"']*|[0-9]+)@""", _password),
    Form(r"://[\w.-]+:([0-9]*[A-Za-z+][A-Za-z0-9+/=]+)@", _exactly(Telling.QUALIFIED, Syntax.BARE)),
    Form(r"""\w:([^\s"':]+)@(?:tcp|unix)\(""", _password, r"@(?:tcp|unix)\("),
    Form(r"""(?:jdbc:oracle:\w+:|sqlplus +)\w+/([^\s"']+)@""", _password, "jdbc:oracle|sqlplus"),
    Form(
        rf"(?i:authorization){_AFTER_NAME}[:=,]? *{_QUOTE}?(?i:bearer|basic|token|bot|apikey) +([\w.~+/=-]{{8,}})",
        _exactly(Telling.TOKEN, Syntax.SETTING),
    ),
    Form(r"""(?i:cookie)["']?: *["']?([\w.-]+=[^"'\\\n]{8,})""", _cookies),
)
# What comes before a password on a program's command line, and a rare part of that.
_PASSWORD_OPTIONS = (
    (rf"(?:mysql|mariadb)(?:dump|admin|import|check|sh)? {_LATER}-p", "(?:ysql|iadb)[a-z]* "),
    (rf"(?:sshpass|mongo(?:sh|dump|restore)?) {_LATER}-p ?", "hpass |ongo[a-z]* "),
    (
        rf"(?:docker|podman|helm registry|oc|az|cf) login {_LATER}-p ?",
        "(?:ker|man|try|oc|az|cf) login ",
    ),
    (rf"(?:7za?|unrar|rar) [aextl] {_LATER}-p", "(?:7za?|rar) [aextl] "),
    (rf"(?:redis|valkey)-cli {_LATER}-a ", "-cli "),
    (rf"(?:sqlcmd|mosquitto_[ps]ub|ipmitool|zip|unzip) {_LATER}-P ", "-P "),
    (rf"ldap(?:search|add|modify|whoami) {_LATER}-w ", "ldap"),
    (rf"ssh-keygen {_LATER}-[NP] ", "-keygen"),
    (rf"smbclient {_LATER}-U [\w.\\/-]+%", "-U "),
    (r"htpasswd -\w*b\w* (?:\S+ )?\S+ ", "passwd -"),
    (r"pass(?:in|out|word)? pass:", " pass:"),
    (r"ConvertTo-SecureString (?:-String )?", "-SecureString"),
)
_PASSWORD_READERS = r"sudo -S|--password-stdin|--with-token|chpasswd|passwd --stdin"
_IN_COMMANDS = (
    *(Form(rf"\b{option}{_VALUE}", _password_argument, part) for option, part in _PASSWORD_OPTIONS),
    Form(
        rf"""(?:curl|https?) {_LATER}(?:-[a-zA-Z]*u|--(?:proxy-)?user|--auth|-a)[ =]?["']?[\w.@+$-]*:{_VALUE}""",
        _password_argument,
        r"""\s-(?:[a-zA-Z]*u|-(?:proxy-)?user|-auth|a)[ =]?["']?[\w.@+$-]*:[!-~]""",
    ),
    Form(
        rf"(?:echo|printf) (?:-n |'%s' )?{_VALUE}[!-~]* *\| *(?:sudo )?[^\n|]*(?:{_PASSWORD_READERS})",
        _password_argument,
        _PASSWORD_READERS,
    ),
    Form(
        rf"(?i:identified (?:with \w+ )?by|(?:with|encrypted|login) password|set password(?: for \S+)? =) ({_QUOTE}[!-~]{{4}})",
        _password_argument,
        rf"(?i:ified (?:with \w+ )?by|password) {_QUOTE}|(?i:set password)",
    ),
)
# What may stand between a name and its value.
_ASSIGNMENT = rf"{_AFTER_NAME}{_OPERATOR}[ \t]*(?:{_LINE_BREAK})?{_WRAPPER}?"
_TAG_END = rf"{_QUOTE}?>(?:{_LINE_BREAK})?(?:<!\[CDATA\[)?"
_NEXT_FIELD = (
    rf"{_QUOTE}?(?:</\w+>|,| \{{)? *(?:{_LINE_BREAK})?(?:<|--|{_QUOTE})?"
    rf"(?:[A-Za-z]*[Vv]alue|default|string|body|content){_QUOTE}?(?: *[:=] *|>| )"
)
_NEXT_ARGUMENT = rf"{_QUOTE}, *"
_VERB = r"(?:[ \t]+(?:is:? |to |\| +)?|[ \t]*(?:是|为|為|改成|改为|设为|设置为)(?:：|:)? *)"
_NEXT_WORD = rf"(?:{_AFTER_NAME}{_VERB}(?:“|「|\*\*)?|{_NEXT_ARGUMENT})"
_GIVEN = rf"(?:{_ASSIGNMENT}|{_TAG_END}|{_NEXT_FIELD})"
_BY_NAME = (
    Form(rf"{_PASSWORD_NAME}{_GIVEN}{_VALUE}", _assigned),
    Form(rf"(TOKEN|_KEY)={_VALUE}", _assigned),
    Form(rf"(--password|_PASSWORD|requirepass) +{_VALUE}", _next_word),
    Form(rf"{_ANY_NAME}{_GIVEN}{_ODD_VALUE}", _assigned),
    Form(rf"{_SPACED_NAME}{_NEXT_WORD}{_ODD_VALUE}", _next_word),
    Form(rf"{_SURE_NAME}\(({_QUOTE}[!-~]{{6}})", _next_word),
    Form(rf"({CHINESE_WORDS}){_ODD_VALUE}", _next_word),
    Form(rf"{_SURE_NAME}(?: [A-Za-z]+){{1,4}} is:? {_ODD_VALUE}", _next_word),
    Form(rf"({CHINESE_WORDS})[^\n!-~]*(?:是|为|成|成了|：) *{_ODD_VALUE}", _next_word),
    Form(rf"({CHINESE_WORDS})[^\n!-~]+{_ODD_VALUE}", _after_chinese),
    # Any other syntax: a random word soon after the name.
    Form(
        rf"{_SURE_NAME}(?:{_GAP}[A-Za-z_.-]+){{0,4}}?{_GAP}(?:{_LINE_BREAK})?{_NOISY_WORD}", _nearby
    ),
)
FORMS = (*_BY_SHAPE, *_IN_ADDRESSES, *_IN_COMMANDS, *_BY_NAME)
