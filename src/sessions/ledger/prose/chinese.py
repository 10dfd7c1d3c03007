"""The wordings that mark a Chinese clause as a rule. The patterns match simplified characters."""

import re

from sessions.ledger.prose.cues import CERTAIN, HINTED, LIKELY, SIGN

# Where a verb is an order: at the start of the clause, or after a word that asks for it.
_ORDERED = r"(?:^|[请要需须应并且但也都先就]|应该|注意|同时|尽量|始终|希望.{0,20}|帮我|然后)"
_CERTAIN = [
    r"(?<![要需择])不要(?!紧|了)|请勿|切勿|禁止|严禁|不许|不准(?![确备])|(?<![怪舍记觉晓懂见])不得(?![不已了])|不允许",
    r"(?:^|[请先也就但都你万可])别(?![的人处名])|^勿|千万|绝不|绝对不|永远不|不可(?![能用见以])",
    r"不(?:能|可以|应该?)(?:再|直接|随意|随便|擅自)?"
    r"(?:[改删动变有]|修改|超过|影响|使用|引入|破坏|妥协|依赖|出现|少于|包含|写死|硬编码)",
    rf"必须|务必|一定要|一律|确保|{_ORDERED}(?:严格)?(?:保证|避免|保持|维持|保留|保有|遵循|遵守|沿用)",
    r"(?:保持|维持).{0,12}(?:不变|一致|原样|原状|统一|简洁)|统一(?:使?用|采用|放)|严格(?:按|依)",
    r"才行|才可以|才算|才能提交|记住|(?<!我)记得(?!吗)|前(?:请|要|都要|需要)?先",
    r"(?<![是次])只(?:能|准|许|允许|可以?)?(?:修改|使用|[改动用做写给读])|仅(?:限|修改|使用)",
    r"(?:以后|今后|每次|始终|从现在).*(?:都(?![会是有没不报提出])|(?<!还)要(?! ?[a-z])|请|先(?!把))",
    r"(?:用|以)(?:简体|繁体)?(?:中文|英文)|(?:中文|英文)(?:回[答复]|注释|交流)|不[改变动影]+响?.{0,14}(?:前提|情况|基础)[下上]",
]
_LIKELY = [
    r"(?<!样就)不用(?!了|谢)|不需要|无需|不必|不改|不动(?!了)|不使用|不引入|不影响|即可|就好(?![了像])|就行|只需|只保?留|尽量|尽可能"
    r"|优先(?!级)|最多|至少|不超过|都要|都应|都用|先不|暂时?不|我不(?:想|希望)|不应|注意(?![到力事])",
    r"^请?(?:使用|采用|改用)(?![者时的了它])|^(?:并且?|而且|还)?要(?:求|让|使|能|用|有|保|支持|符合|兼容)"
    r"|.{2}应该?(?![是就会可能没不])(?:[要在用为]|有(?!.过))",
    r"(?:要|需要?)[和与跟].{1,20}(?:一致|一样|相同|统一)|(?:要|需要)(?:兼容|符合)|(?:按照?|遵照|参照).{0,20}(?:规范|风格|约定|标准)",
    r"要(?:简洁|简单|清晰|规范|考虑)|最小化?(?:修改|改动)|越.{1,3}越好|参考(?:现有|已有|原有)|.{2}不变\W*$|先问我|每.{1,10}就(?:提交|测试|停)",
]
# Left for `re` to compile when first used: most histories hold no Chinese.
_CUES = [(CERTAIN, "|".join(_CERTAIN)), (LIKELY, "|".join(_LIKELY)), (HINTED, "而不是|保持|维持|保留|避免|希望|一致")]
_NARRATION = (
    r"刚刚|刚才|已经|之前(?![请要都需先])|发现|导致|结果|现在是|目前是|其实|这样(?:就|每|的话)"
    r"|我以为|报错|提示|显示[:：]"
)
_HEDGE = r"(?<!尽)可能|也许|好像|似乎|或许|感觉"


def weight(clause: str) -> float:
    """What is told or guessed counts for less than what is ordered."""
    for strength, pattern in _CUES:
        if found := re.search(pattern, clause):
            doubts = 2 if re.search(_NARRATION, clause[: found.start() + 1]) else bool(re.search(_HEDGE, clause))
            return strength - SIGN * doubts
    return 0
