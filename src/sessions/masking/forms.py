"""The forms in which secrets are written: a pattern for re2, and what finds the secret in a match.

A pattern's last group is where the value starts. A group before it holds the telling word.
"""

import re
from typing import NamedTuple

from sessions.masking import finders
from sessions.masking.names import Telling
from sessions.masking.pieces import (
    AFTER_NAME,
    ANY_NAME,
    CHINESE_NAME,
    GAP,
    GIVEN,
    LATER,
    LINE_BREAK,
    NEXT_WORD,
    NOISY_VALUE,
    ODD_VALUE,
    PASSWORD_NAME,
    QUOTE,
    SPACED_NAME,
    SURE_NAME,
    VALUE,
    WORD_EDGE,
)
from sessions.masking.tokens import TOKENS, UNPREFIXED_TOKENS
from sessions.masking.values import Syntax


class Form(NamedTuple):
    pattern: str
    find: finders.Finder
    # A simpler pattern that every match holds, for the quick test. Packed text has no line starts.
    telltale: str = ""


def _uncounted(pattern: str) -> str:
    """Long counts multiply the states of the quick test. Eight characters are selective enough."""
    pattern = pattern.replace("{0,40}", "*")
    return re.sub(r"\{[0-9]{2}[0-9,]*\}(?:\\b)?(?=\||$)", "{8}", pattern)


_KNOWN = "|".join(TOKENS.values())
_BY_SHAPE = (
    Form(rf"{WORD_EDGE}({_KNOWN})", finders.whole, _uncounted(_KNOWN)),
    *(
        Form(rf"{WORD_EDGE}({token})", finders.whole, part)
        for token, part in UNPREFIXED_TOKENS.values()
    ),
    Form(
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?s:.*?))(?:-----END|\z)",
        finders.key_body,
        "PRIVATE KEY",
    ),
    Form(
        r"(?m:^)((?:[ +-]?[A-Za-z0-9+/=]{4,}\r?\n)+)[ +-]?-----END [A-Z ]*PRIVATE KEY",
        finders.key_body,
        "PRIVATE KEY",
    ),
    # A private key's first line in base64, as in a kubeconfig. Its kind is in the next characters.
    Form(
        r"(LS0tLS1CRUdJTiB(?:SU0EgUFJJ|QUklWQVRF|FQyBQUklW|PUEVOU1NI)[A-Za-z0-9+/=]+)",
        finders.whole,
    ),
    Form(
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|/bot/v2/hook)"
        r"/([\w/-]{24,})",
        finders.whole,
    ),
)
_password = finders.exactly(Telling.PASSWORD, Syntax.SETTING)
_IN_ADDRESSES = (
    Form(
        r"://([\w-]{20,})(?::|:x-oauth-basic)?@",
        finders.exactly(Telling.HINT, Syntax.SETTING),
        r"://[\w:-]+@",
    ),
    # Digits, then `?` or `#`, are a port before a query.
    Form(r"""://[^\s:/@"']*:((?:[0-9]+[^\s/"'?#0-9]|[^\s/"'0-9])[^\s/"']*|[0-9]+)@""", _password),
    Form(
        r"://[\w.-]+:([0-9]*[A-Za-z+][A-Za-z0-9+/=]+)@",
        finders.exactly(Telling.QUALIFIED, Syntax.BARE),
    ),
    Form(r"""\w:([^\s"':]+)@(?:tcp|unix)\(""", _password, r"@(?:tcp|unix)\("),
    Form(r"""(?:jdbc:oracle:\w+:|sqlplus +)\w+/([^\s"']+)@""", _password, "jdbc:oracle|sqlplus"),
    Form(
        rf"(?i:authorization){AFTER_NAME}[:=,]? *{QUOTE}?"
        rf"(?i:bearer|basic|token|bot|apikey) +([\w.~+/=-]{{8,}})",
        finders.exactly(Telling.TOKEN, Syntax.SETTING),
    ),
    Form(r"""(?i:cookie)["']?: *["']?([\w.-]+=[^"'\\\n]{8,})""", finders.cookies),
)
# What comes before a password on a program's command line, and a rare part of that.
_PASSWORD_OPTIONS = (
    (rf"(?:mysql|mariadb)(?:dump|admin|import|check|sh)? {LATER}-p", "(?:ysql|iadb)[a-z]* "),
    (rf"(?:sshpass|mongo(?:sh|dump|restore)?) {LATER}-p ?", "hpass |ongo[a-z]* "),
    (
        rf"(?:docker|podman|helm registry|oc|az|cf) login {LATER}-p ?",
        "(?:ker|man|try|oc|az|cf) login ",
    ),
    (rf"(?:7za?|unrar|rar) [aextl] {LATER}-p", "(?:7za?|rar) [aextl] "),
    (rf"(?:redis|valkey)-cli {LATER}-a ", "-cli "),
    (rf"(?:sqlcmd|mosquitto_[ps]ub|ipmitool|zip|unzip) {LATER}-P ", "-P "),
    (rf"ldap(?:search|add|modify|whoami) {LATER}-w ", "ldap"),
    (rf"ssh-keygen {LATER}-[NP] ", "-keygen"),
    (rf"smbclient {LATER}-U [\w.\\/-]+%", "-U "),
    (r"htpasswd -\w*b\w* (?:\S+ )?\S+ ", "passwd -"),
    (r"pass(?:in|out|word)? pass:", " pass:"),
    (r"ConvertTo-SecureString (?:-String )?", "-SecureString"),
)
_PASSWORD_READERS = r"sudo -S|--password-stdin|--with-token|chpasswd|passwd --stdin"
_IN_COMMANDS = (
    *(
        Form(rf"\b{option}{VALUE}", finders.password_argument, part)
        for option, part in _PASSWORD_OPTIONS
    ),
    Form(
        rf"""(?:curl|https?) {LATER}(?:-[a-zA-Z]*u|--(?:proxy-)?user|--auth|-a)"""
        rf"""[ =]?["']?[\w.@+$-]*:{VALUE}""",
        finders.password_argument,
        r"""\s-(?:[a-zA-Z]*u|-(?:proxy-)?user|-auth|a)[ =]?["']?[\w.@+$-]*:[!-~]""",
    ),
    Form(
        rf"(?:echo|printf) (?:-n |'%s' )?{VALUE}[!-~]* *\| *"
        rf"(?:sudo )?[^\n|]*(?:{_PASSWORD_READERS})",
        finders.password_argument,
        _PASSWORD_READERS,
    ),
    Form(
        rf"(?i:identified (?:with \w+ )?by|(?:with|encrypted|login) password"
        rf"|set password(?: for \S+)? =) ({QUOTE}[!-~]{{4}})",
        finders.password_argument,
        rf"(?i:ified (?:with \w+ )?by|password) {QUOTE}|(?i:set password)",
    ),
)
_CHINESE = r"[\x80-\xff ]"  # A byte of it.
# Counting words would multiply the states of the quick test.
_FURTHER_ON = rf"{SURE_NAME} (?:[^\n.,]|\.\w)*(?: is| to|:| =) {ODD_VALUE}"
_BY_NAME = (
    Form(rf"{PASSWORD_NAME}{GIVEN}{VALUE}", finders.assigned),
    Form(rf"(TOKEN|_KEY)={VALUE}", finders.assigned),
    Form(rf"(--password|_PASSWORD|requirepass) +{VALUE}", finders.next_word),
    Form(rf"{ANY_NAME}{GIVEN}{ODD_VALUE}", finders.assigned),
    Form(rf"{SPACED_NAME}{NEXT_WORD}{ODD_VALUE}", finders.next_word),
    Form(rf"{SURE_NAME}\(({QUOTE}[!-~]{{6}})", finders.next_word),
    Form(rf"{CHINESE_NAME}{ODD_VALUE}", finders.next_word),
    Form(
        rf"{SURE_NAME}(?: [A-Za-z]+){{1,4}} (?:is:?|to) {ODD_VALUE}", finders.next_word, _FURTHER_ON
    ),
    Form(rf"{SURE_NAME}{_CHINESE}*(?:是|为|成|成了|：) *{ODD_VALUE}", finders.next_word),
    Form(rf"{CHINESE_NAME}{_CHINESE}+{ODD_VALUE}", finders.after_chinese),
    # The value ends a label of several words, or is a later argument of a call.
    Form(rf"{SURE_NAME}(?: \S+){{1,4}}(?::| =) {ODD_VALUE}", finders.further_on, _FURTHER_ON),
    Form(rf"{SURE_NAME}\([^\n(),]*, ?({QUOTE}[!-~]{{12}})", finders.further_on),
    # Any other syntax: a random word soon after the name.
    Form(
        rf"{SURE_NAME}(?:{GAP}[A-Za-z_.-]+){{0,4}}?{GAP}(?:{LINE_BREAK})?{NOISY_VALUE}",
        finders.nearby,
    ),
)
FORMS = (*_BY_SHAPE, *_IN_ADDRESSES, *_IN_COMMANDS, *_BY_NAME)
