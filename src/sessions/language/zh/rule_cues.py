"""The wordings that mark a Chinese clause as a rule."""

from sessions.language.model import CERTAIN, HINTED, LIKELY, SIGN
from sessions.language.wording import Joined, Wording, any_of
from sessions.language.zh.prohibitions import BIE, BU

# Where a verb is an order: at the start of the clause, or after a word that asks for it.
_ORDERED = r"(?:^|[请要需须应并且但也都先就]|应该|注意|同时|尽量|始终|希望.{0,20}|帮我|然后)"
_FORBIDDEN_DEED = any_of(
    "[改删动变有] 修改 超过 影响 使用 引入 破坏 妥协 依赖 出现 少于 包含 写死 硬编码"
)

CERTAIN_CUES = {
    "do-not": Wording(
        # 不能 and 不可以 may only mean "does not work", so they need a deed.
        rf"(?!不能|不可以|不应){BU}|{BIE}|请勿|切勿|^勿|禁止|严禁|千万|绝不|绝对不|永远不",
        matches=["不要引入新的依赖", "别动配置"],
        misses=["要不要加缓存", "分别处理", "页面不能显示"],
    ),
    "may-not-do": Wording(
        rf"不(?:能|可以|应该?)(?:再|直接|随意|随便|擅自)?{_FORBIDDEN_DEED}",
        matches=["格式不能变"],
        misses=["页面不能显示"],
    ),
    "must": Wording(
        "必须|务必|一定要|一律|确保",
        matches=["注释必须用英文"],
        misses=["不一定对"],
    ),
    "keep-or-follow": Wording(
        rf"{_ORDERED}(?:严格)?(?:保证|避免|保持|维持|保留|保有|遵循|遵守|沿用)",
        matches=["请保留旧的配置"],
        misses=["一直保持加载状态"],
    ),
    "keep-unchanged": Wording(
        r"(?:保持|维持).{0,12}(?:不变|一致|原样|原状|统一|简洁)|统一(?:使?用|采用|放)|严格(?:按|依)",
        matches=["接口保持不变", "统一用 utc"],
        misses=["保持登录"],
    ),
    "only-then": Wording(
        "才行|才可以|才算|才能提交",
        matches=["测试通过才算完成"],
        misses=["刚才可能错了"],
    ),
    "remember": Wording(
        "记住|(?<!我)记得(?!吗)",
        matches=["记得跑测试"],
        misses=["我记得改过"],
    ),
    "first-before": Wording(
        "前(?:请|要|都要|需要)?先",
        matches=["提交前先跑测试"],
        misses=["前端很慢"],
    ),
    "only-do": Wording(
        r"(?<![是次])只(?:能|准|许|允许|可以?)?(?:修改|使用|[改动用做写给读])|仅(?:限|修改|使用)",
        matches=["只改前端"],
        misses=["只有两行"],
    ),
    "from-now-on": Wording(
        r"(?:以后|今后|每次|始终|从现在).*"
        r"(?:都(?![会是有没不报提出])|(?<!还)要(?! ?[a-z])|请|先(?!把))",
        matches=["以后每次都跑 lint"],
        misses=["每次打开都会闪退"],
    ),
    "reply-in-language": Wording(
        r"(?:用|以)(?:简体|繁体)?(?:中文|英文)|(?:中文|英文)(?:回[答复]|注释|交流)",
        matches=["请用中文"],
        misses=["中文乱码"],
    ),
    "without-changing": Wording(
        r"不[改变动影]+响?.{0,14}(?:前提|情况|基础)[下上]",
        matches=["在不改接口的前提下重构"],
        misses=["这种情况下会崩溃"],
    ),
}
LIKELY_CUES = {
    "no-need": Wording(
        "(?<!样就)不用(?!了|谢|$)|不需要|无需|不必|即可|就好(?![了像])|就行|只需|只保?留",
        matches=["先不用写测试", "给建议即可"],
        misses=["不用谢"],
    ),
    "leave-alone": Wording(
        "不改|(?<![点拖滑跑滚])不动(?!了)|不使用|不引入|不影响|先不|暂时?不|不应|.{2}不变\\W*$",
        matches=["数据库不动"],
        misses=["滑块拖不动"],
    ),
    "as-far-as-possible": Wording(
        "尽量|尽可能|优先(?!级)|最多|至少|不超过|最小化?(?:修改|改动)|越.{1,3}越好",
        matches=["尽量少改"],
        misses=["按优先级排序"],
    ),
    "all-should": Wording(
        "都要|都应|都用",
        matches=["日期都用 utc"],
        misses=["都试过了"],
    ),
    "i-do-not-want": Wording(
        "我不(?:想|希望)",
        matches=["我不想用全局变量"],
        misses=["我不知道"],
    ),
    "mind": Wording(
        "注意(?![到力事])",
        matches=["注意性能"],
        misses=["我注意到一个问题"],
    ),
    "use": Wording(
        "^请?(?:使用|采用|改用)(?![者时的了它])",
        matches=["使用 pnpm"],
        misses=["使用时会崩溃"],
    ),
    "has-to": Wording(
        r"^(?:并且?|而且|还)?要(?:求|让|使|能|用|有|保|支持|符合|兼容)"
        r"|(?:要|需要)(?:兼容|符合)|要(?:简洁|简单|清晰|规范|考虑)",
        matches=["要支持离线", "代码要简洁"],
        misses=["要下班了"],
    ),
    "should": Wording(
        r".{2}应该?(?![是就会可能没不])(?:[要在为]|(?<=该)用|有(?!.过))",
        matches=["日期应该用 utc"],
        misses=["这个应该是缓存问题"],
    ),
    "like-the-rest": Wording(
        r"(?:要|需要?)[和与跟].{1,20}(?:一致|一样|相同|统一)"
        r"|(?:按照?|遵照|参照).{0,20}(?:规范|风格|约定|标准)|参考(?:现有|已有|原有)",
        matches=["按照现有风格写"],
        misses=["按照时间排序"],
    ),
    "ask-or-commit": Wording(
        "先问我|每.{1,10}就(?:提交|测试|停)",
        matches=["拿不准就先问我"],
        misses=["他问我为什么"],
    ),
}
_HINT = Wording(
    "而不是|保持|维持|保留|避免|希望|一致",
    matches=["希望快一点"],
    misses=["快一点"],
)
_CUES = {
    CERTAIN: Joined(CERTAIN_CUES.values()),
    LIKELY: Joined(LIKELY_CUES.values()),
    HINTED: _HINT,
}

# What is told or guessed counts for less than what is ordered.
_NARRATION = Wording(
    any_of(
        """刚刚 刚才 已经 之前(?![请要都需先]) 发现 导致 结果 现在(?:是|.*只有) 目前是 其实
        这样(?:就|每|的话) 我以为 报错 提示 显示[:：]"""
    ),
    matches=["刚才已经保留了"],
    misses=["提交之前先测试"],
)
_GUESS = Wording(
    "(?<!尽)可能|也许|好像|似乎|或许|感觉",
    matches=["可能要保留"],
    misses=["尽可能保留"],
)
_STANDING_SCENE = Wording(
    "每次|以后|今后",
    matches=["每次提交前"],
    misses=["这次提交前"],
)
_ORDER = Wording(
    "请|先|都|要",
    at="start",
    matches=["先跑测试"],
    misses=["页面会闪"],
)


def weight(clause: str, scene: str, only_certain: bool) -> float:
    if _STANDING_SCENE.find(scene) and _ORDER.find(clause):
        return CERTAIN
    clause = clause.lstrip("*-# ")
    for strength, cues in _CUES.items():
        found = cues.find(clause)
        if not found:
            continue
        if _NARRATION.find(clause, 0, found.start() + 1):
            return strength - 2 * SIGN
        return strength - SIGN if _GUESS.find(clause) else strength
    return 0
