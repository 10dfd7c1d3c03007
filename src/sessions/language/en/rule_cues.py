"""The wordings that mark an English rule from within. They match text from `lexicon.bare`."""

from sessions.language.en.cue import Cue
from sessions.language.en.lexicon import CHECK, MILESTONE, PASSING, RECURRING, VERB
from sessions.language.model import CERTAIN, HINTED, LIKELY

_NOT_THE_SPEAKER = r"(?<!\bwe )(?<!\bi )(?<!\bas it )"

# What turns any order into a rule.
MANNERS = {
    "every-time": Cue(
        CERTAIN,
        rf"^(?!have (?!each|every)).*\b{RECURRING}\b",
        words="""each every ever whenever go work way now forward here future times time anytime
        everytime one meantime throughout consistently regularly periodically rest""",
        matches=["add tests as you go"],
        misses=["add the time to each row", "have any time a name shows a link"],
    ),
    "run-on-do-not": Cue(
        CERTAIN,
        rf"\b(?:it|this|them|[a-z]+[^s\W])(?<!\bwe)(?<!you)(?<!they)(?<!that)(?<!which)"
        rf" do not {VERB}\b",
        words="not",
        matches=["fix it do not push"],
        misses=["find the jobs that do not run"],
    ),
    "on-a-branch": Cue(
        LIKELY,
        r"^(?:(?:do|fix|make) .* [io]n|use) (?:an?|the same|its own) "
        r"(?:(?:new|feature|separate) )?(?:branch|worktree)",
        words="branch worktree",
        matches=["do it on a new branch"],
        misses=["delete the branch"],
    ),
    "without-doing": Cue(
        CERTAIN,
        r"^(?!confirm|check|consider).*\bwithout (?:\w+ing|any|new|a new)\b",
        words="without",
        matches=["refactor it without changing the api"],
        misses=["check that it runs without crashing"],
    ),
    "before-milestone": Cue(
        CERTAIN,
        rf"\b(?:before|prior to) (?:you |we )?(?:{MILESTONE}|\w+ing any|any)",
        words="before prior",
        matches=["run lint before pushing"],
        misses=["put it before the footer"],
    ),
    "approval-before": Cue(
        LIKELY,
        r"\b(?:approval|review\w*|plan|confirm\w*|me|test|verify)\b.* before "
        r"(?:you |we )?(?:\w+ing|start|implement|make)",
        words="before",
        matches=["show me a plan before you start"],
        misses=["sort them before saving"],
    ),
    "while-keeping": Cue(
        LIKELY,
        r"\bwhile (?:still )?(?:keeping|preserving|maintaining|retaining|ensuring|avoiding)\b",
        words="while",
        matches=["split it while keeping the api"],
        misses=["show a spinner while loading"],
    ),
    "following-conventions": Cue(
        LIKELY,
        r"(?<!the )\b(?:following|using) .*\b(?:guid\w+|conventions?|patterns?|style|same)\b",
        words="following using",
        matches=["add it following our conventions"],
        misses=["fix the following style bug"],
    ),
    "only": Cue(
        LIKELY,
        r"^(?:\S+ ){1,4}only\b|\bonly\W*$|\bonly (?:if|when)\b",
        words="only",
        matches=["apply only the safe fixes"],
        misses=["find out why the page shows only two rows"],
    ),
    "bound": Cue(
        LIKELY,
        r"\b(?:at most|at least \d|no (?:more|longer) than|(?:under|below|within) \d)"
        r"|\bmax(?:imum)?\b(?![-_]| \w+ (?:to|of))",
        words="most least than under below within max maximum",
        matches=["write at most 40 lines", "answer in under 100 words"],
        misses=["set max retries to 3"],
    ),
    "when-doing": Cue(
        LIKELY,
        r"\bwhen (?:you|(?!\w+thing|click|hover|scroll)\w+ing|needed|necessary|it makes sense)\b",
        words="when",
        matches=["add a test when fixing a bug"],
        misses=["show a tip when hovering"],
    ),
    "where-possible": Cue(
        LIKELY,
        r"\b(?:(?:as|when|where|wherever) possible|except)\b",
        words="possible except",
        matches=["reuse helpers where possible"],
        misses=["list the possible causes"],
    ),
    "unless-or-until": Cue(
        LIKELY,
        r"\b(?:in parallel|sequentially|unless|until (?!i\b))",
        words="parallel sequentially until unless",
        matches=["run the agents in parallel"],
        misses=["wait until i am back"],
    ),
    "this-not-that": Cue(
        LIKELY,
        r", not \w"
        r"|(?<!is)(?<!are)(?<!do)(?<!does)(?<!did)(?<!if)(?<!or) not (?:the|an?|in|on|just) \w",
        words="not",
        matches=["patch the parser not the fixtures"],
        misses=["check why it is not in the list"],
    ),
    "instead-of": Cue(
        HINTED,
        r"\b(?:instead of|rather than)",
        words="instead rather",
        matches=["raise instead of guessing"],
        misses=["do that instead"],
    ),
    "for-now": Cue(
        LIKELY,
        r"(?<!have )\bfor now\b",
        words="now",
        matches=["skip the docs for now"],
        misses=["commit what we have for now"],
    ),
    "for-each": Cue(
        HINTED,
        r"\b(?:(?:for|on|with|at|in) (?:each|every)|everywhere)\b",
        words="each every everywhere",
        matches=["open a pr for each change"],
        misses=["let each worker exit"],
    ),
}

# Found anywhere in a clause.
STATEMENTS = {
    "must": Cue(
        CERTAIN,
        r"(?<!\bi )\b(?:must|shall)\b"
        r"(?! have (?:been|\w+ed)\b| be (?:an?|some\w*|missing|wrong)\b)",
        words="must shall",
        matches=["exports must be sorted"],
        misses=["that must be a caching bug"],
    ),
    "should-never": Cue(
        CERTAIN,
        r"\b(?:should|may|to) (?:never|always)\b",
        words="never always",
        matches=["it should never block"],
        misses=["it never blocks"],
    ),
    "not-allowed": Cue(
        CERTAIN,
        r"\byou (?:may|can|are) not (?:allowed|permitted|to)\b"
        r"|\b(?:is|are) not (?:allowed(?! by| to load)|permitted|acceptable)",
        words="allowed permitted acceptable you",
        matches=["globals are not allowed"],
        misses=["the origin is not allowed by cors"],
    ),
    "is-forbidden": Cue(
        CERTAIN,
        r"\b(?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|mandatory|frozen)\b",
        words="forbidden prohibited banned mandatory frozen",
        matches=["force pushes are forbidden"],
        misses=["i get 403 forbidden"],
    ),
    "is-read-only": Cue(
        LIKELY,
        r"\b(?:is|are) read.?only\b",
        words="read readonly",
        matches=["vendor/ is read-only"],
        misses=["add a read-only mode"],
    ),
    "nothing-may-change": Cue(
        LIKELY,
        r"^nothing .*\b(?:may|is to) (?:change|be)\b",
        words="nothing",
        matches=["nothing in legacy/ may be changed"],
        misses=["nothing changed"],
    ),
    "off-limits": Cue(
        CERTAIN,
        r"\boff.limits\b|\bout of scope\b|\bno[nt].negotiable\b",
        words="limits scope negotiable",
        matches=["vendor/ is off limits"],
        misses=["turn off the limits"],
    ),
    "until-checks-pass": Cue(
        CERTAIN,
        rf"\buntil\b.*\b(?:{CHECK}\b.*\b{PASSING}|passing)\b",
        words="until",
        matches=["iterate until ci is green"],
        misses=["it worked until today"],
    ),
    "should-not": Cue(
        CERTAIN,
        r"\bshould (?:not|only|remain|stay|still|keep|continue|match|avoid)\b"
        r"(?! have (?:\w+ed|been|done)| need| either| be (?:hard|too|a p))",
        words="should",
        matches=["it should not drop rows"],
        misses=["it should not be hard"],
    ),
    "checks-should-pass": Cue(
        CERTAIN,
        rf"\b{CHECK} (?:should|needs? to|ha(?:s|ve) to) (?:\w+ ){{0,2}}{PASSING}\b",
        words="should need needs has have",
        matches=["the tests need to pass"],
        misses=["the tests have a helper"],
    ),
    "has-to-stay": Cue(
        CERTAIN,
        r"\b(?:needs?|has|have) to (?:stay|remain|keep|still|always|match|be kept)\b",
        words="need needs has have",
        matches=["it has to stay compatible"],
        misses=["i have to leave"],
    ),
    "stays-the-same": Cue(
        LIKELY,
        r"\b(?:stay|remain)s? (?:exactly )?(?:the same|as (?:is|it|they)|un\w+ed)",
        words="stay stays remain remains",
        matches=["the schema stays the same"],
        misses=["two bugs remain"],
    ),
    "i-do-not-want": Cue(
        LIKELY,
        r"\b(?:i|we) (?!did )(?:\w+ ){0,2}(?:not|never|only) (?:ever |really )?(?:want|wanna)\b"
        r"(?! to (?:know|understand)| (?:that|this|it)\W*$)",
        words="want wanna",
        matches=["i do not want global state"],
        misses=["i did not want a second dialog"],
    ),
    "i-want-it-kept": Cue(
        LIKELY,
        r"\b(?:i|we) (?:want|would like|need|expect)\b(?! to (?:know|understand))"
        # Not in a reason or a purpose.
        r"(?! to \w+ .* to keep)(?:(?! so | because | that | which ).)*\b"
        r"(?:not|never|only|always|no|keep|stay|remain|consistent\w*"
        r"|without|instead of|rather than)\b",
        words="want like need expect",
        matches=["i want it to stay small"],
        misses=["i want to add a job to keep them in sync"],
    ),
    "i-value": Cue(
        LIKELY,
        r"\b(?:i|we) (?:(?!add)\w+ )?(?:value|care (?:\w+ ){0,2}about|hate|dislike)\b",
        words="value care hate dislike",
        matches=["i care a lot about speed"],
        misses=["we add value to it"],
    ),
    "it-is-better": Cue(
        LIKELY,
        r"\b(?:it is|its) (?:always |much )?(?:better|best|preferable) (?:not )?to\b",
        words="better best preferable",
        matches=["it is better to crash"],
        misses=["it is better now"],
    ),
    "is-preferred": Cue(
        LIKELY,
        r"\b(?:is|are) (?:\w+ ){0,2}(?:preferred|priority)\b|\bmatters more\b",
        words="preferred priority matters",
        matches=["free tools are always preferred"],
        misses=["sort by priority"],
    ),
    "i-prefer": Cue(
        LIKELY,
        r"\b(?:i|we) (?:would |much |really |still )*(?:prefer|rather)\b",
        words="prefer rather",
        matches=["i would rather use sql"],
        misses=["it is rather slow"],
    ),
    "we-never": Cue(
        LIKELY,
        r"\bwe (?:never|always|only) (?:use|need|support|do|\w+ (?:in|with|to))\b",
        words="never always only",
        matches=["we never use globals"],
        misses=["we never saw it"],
    ),
    "has-to": Cue(
        LIKELY,
        r"(?<!\bi )(?<!\bwe )(?<!not )(?<!\bwould )(?<!\bwill )(?<!'ll )"
        r"\bha(?:s|ve) to\b(?! do with)",
        words="has have",
        matches=["it has to run offline"],
        misses=["i have to leave", "it has to do with dns"],
    ),
    "should": Cue(
        HINTED,
        rf"{_NOT_THE_SPEAKER}\bshould (?!we\b|i\b)\w",
        words="should",
        matches=["dates should carry a zone"],
        misses=["i should go"],
    ),
    "i-want-it-to-be": Cue(
        HINTED,
        r"\b(?:i|we) (?:want|need|would like) "
        r"(?:(?:\S+ ){1,4}to (?:be|work)|to (?:avoid|keep|support (?!th|it)))\b",
        words="want need like",
        matches=["we want to avoid globals"],
        misses=["i want a button"],
    ),
    "is-not-required": Cue(
        LIKELY,
        r"(?<!this)(?<!that)(?<!it) (?:is|are) not (?:needed|required|necessary|a concern)"
        r"(?: at all)?\W*$",
        words="needed required necessary concern",
        matches=["ie support is not required"],
        misses=["that is not needed"],
    ),
    "can-not-break": Cue(
        LIKELY,
        r"(?<!\bi )\bcan not (?:depend|break|exceed|be (?:changed|more|longer))\b",
        words="can",
        matches=["the api can not break"],
        misses=["the page can not load"],
    ),
    "we-should-use": Cue(
        LIKELY,
        r"\b(?:we|you) should (?:be )?(?:us(?:e|ing)|follow|stick|prefer|limit)\b",
        words="should",
        matches=["you should use pnpm"],
        misses=["you should see a dialog"],
    ),
    "every-thing-needs": Cue(
        LIKELY,
        r"^(?:\S+ ){0,2}(?:every\w*|each|all|any\w*) (?:\S+ ){0,8}"
        rf"{_NOT_THE_SPEAKER}(?<!that )(?<!which )needs?\b",
        words="need needs",
        matches=["every handler needs a timeout"],
        misses=["fix everything that needs fixing"],
    ),
    "needs-to-work": Cue(
        LIKELY,
        rf"{_NOT_THE_SPEAKER}\bneeds? to (?:also )?"
        r"(?:work|support|have an?|include|use|follow|be (?!\w+ed\b)\w+)\b",
        words="need needs",
        matches=["this needs to work offline"],
        misses=["it needs to be renamed"],
    ),
    "we-do-not-use": Cue(
        LIKELY,
        r"\b(?:we|you) (?:do not (?:need|use|support|allow|care)"
        r"|can not (?:use|change|touch|break|add|afford))\b|\bi do not (?:need|care about)\b",
        words="not",
        matches=["we do not use classes"],
        misses=["you can not see the image"],
    ),
    "it-is-important": Cue(
        LIKELY,
        r"\bis (?:very |really )?(?:important|critical|essential|crucial) (?:that|to|not)\b",
        words="important critical essential crucial",
        matches=["it is important that old clients work"],
        misses=["this is important"],
    ),
}
