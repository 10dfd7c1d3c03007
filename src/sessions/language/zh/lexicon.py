"""Chinese words that several readers share. The patterns match text from `normalize.plain`."""

# Chinese has no spaces, so each character that means "do not" also occurs inside other words.
_BIE = (
    r"(?<![分区特类级识性差告鉴辨判甄派送道离永型组国])(?<!(?<![这那])个)别(?![的人处名墅扭致样])"
)
_BU = (
    r"(?<![要需能可准许用应该择])不"  # Not in a question of the form 要不要.
    r"(?:要(?!紧)|能(?!不)|(?<![怪舍记觉晓懂见巴恨由免]不)得(?![不已了])|许|准(?![确备时])|允许|可以|应该?"
    r"|可(?![能用见靠行避逆]))"
)
FORBIDDING = f"(?:{_BU}|{_BIE}|禁止|严禁|请勿|切勿)"
