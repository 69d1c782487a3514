"""What a sentence says of each of its numbers: whose it is, for which period, and which way it moved."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from findsum.checking.roles import Context, read_role, read_sign
from findsum.facts.concepts import SIGNED_TERMS, TERMS, terms_in_order, terms_of
from findsum.language.currencies import currency_in
from findsum.language.lexicon import ANY_MOVE, CLAUSE_BREAK, COMPARISON, direction_of, polarity_of
from findsum.language.quantities import quantities
from findsum.language.terms import GENERIC, Terms
from findsum.language.time import mentions, still_holds
from findsum.language.timeline import DatedNumber, Timeline
from findsum.periods import LENGTH, YEAR_TO_DATE, Calendar, length_of

_HEDGE = re.compile(
    r"(?:\b(?:(?P<over>(?:just |well )?over|more than|above|at least|in excess of|exceed(?:s|ed|ing)?|topp(?:ed|ing))"
    r"|(?P<under>(?:just )?under|less than|nearly|almost|close to)|(?P<about>approx(?:imately|\.)?|about|around|roughly"
    r"|some))|(?P<tilde>[~≈]))\s*$"
)
_BREAK = re.compile(
    rf"{CLAUSE_BREAK.pattern}|, (?:with|so|yet|as|though|and(?= (?:the|it|its|we|our|their|there) ))\b"
    r"|\b(?:although|thanks to|helped by|hurt by|owing to|amid|leaving)\b"
    r"|\band (?=(?:is|are) (?:expected|estimated|projected))"
    # In "lower prices took gross margin to 40%", what moved comes after the verb.
    r"|(?<!\bof )(?<!\bin )(?<!\bto )(?<!\bby )(?<!\bfor )(?<!\bfrom )(?<!\bthe )(?<=[a-z,] )"
    r"(?=(?:took|taking|drew|pulled|pushed|pushing|drove|sent|bringing|brought|lifted|lifting|cut|reduced|trimmed)"
    r" (?!(?:on|in|by|to|from|up|down|out|an?|about|over|\w+ly)\b)[a-z][^$%;,]{0,60} (?:to|from|by|up|down) )"
)
_PAUSE = re.compile(r"[,()]|\b(?:and|or)\b")
_FROM = re.compile(r"\bfrom(?: (?:an?|the|(?:an?|net|income|loss|cash) (?:\w+ ){0,6}of))?[\s(+−-]*$")
_RESTATES = re.compile(r"[\s,()]*(?:\b(?:or|representing|equal to)\b[\s,]*)?(?:an? )?[\s(+−-]*")
_LISTS = re.compile(r"\)?(?:\s*(?:,|,? ?and)\s*\(?| )")
_AN_ASIDE = re.compile(
    r"\)? (?:on|from|to|at|as|after|with|by|under|through|when|since|following|that|during|was|were)\b"
)
_A_NEW_PHRASE = re.compile(r"\)? (?:with|after|as|when|since|following|while|under|and)\b")
_RESUMES = re.compile(
    r", (?=(?:was|were|is|are|totaled|amounted|increased|decreased|rose|fell|grew|declined|made|came|reached|stood"
    r"|accounted|climbed|dropped|jumped|absorbed) )"
)
_MOVE_IN = re.compile(r" ?[),]? (?:increase|decrease|decline|rise|fall|drop|reduction) in ")
_OF_A_WHOLE = re.compile(r"\)? of (?:(?:(?!cost)[\w'’#]+ ){0,3}?(?:revenues?|sales)|(?:the )?total(?! [a-z]{4}))\b")
_A_SHARE = re.compile(r"\bpercent(?:age)? of\b|% of\b|\bmargins?\b|\brat(?:e|io)\b")
_PER_SHARE = re.compile(r"\)? (?:per|a) (?:\w+ ){0,4}?(?:share|unit)\b")
_A_TOTAL = re.compile(r"\b(?:total|overall)\b|^company (?!\w+ed\b|ha[sd]\b)")
_THE_COMPANY = re.compile(
    r"\b(?:consolidated|(?:company|firm|group|world)[ -]?wide|total company|as a whole|across the company)\b"
)
_A_RESULT = re.compile(r"\)? (?:deficit|loss|profit|outflow|inflow)\b")
_A_DURATION = re.compile(r"(?:(?:-| to )\d+)?[ -](?:year|month|week|day)s?\b")
_A_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
# What rises when it improves.
_DESIRED = SIGNED_TERMS | terms_of("revenue ; profit ; margin ; yield ; occupancy ; return ; gross profit ; nii")
_A_FORECAST = re.compile(
    r"\b(?:expect\w*|anticipat\w+|plan(?:s|ned)? to|will|guidance|forecast\w*|target\w*|intends?)\b"
)
# Words that look like a cause or a direction, and are none.
_NO_GRAMMAR = re.compile(
    r"(?:\b(?=[a-z])|(?=,))(?:"  # Most places fail here, before any of the alternatives is tried.
    r"(?:(?<=loss )|(?<=income )|(?<=profit )|(?<=earnings )|(?<=loss\) ))attributable|(?:(?<=made )|(?<=make )"
    r"|(?<=makes )|(?<=making )|(?<=set ))up\b"
    r"|(?<=cash equivalents),|(?<=cash),(?= cash| restricted)|(?<=selling),(?= general)|(?<=general),"
    r"|(?<=property),(?= plant)"
    r"|(?<=gave )up\b|fell(?= (?:\w+ )?short)|(?<=-)growing"
    r"|(?<=show )up\b|(?<=shows )up\b|\b(?:narrower|wider|larger|smaller|bigger|twice|double|triple|worth)\b"
    r"|(?<=% )gain\b(?! on)|(?:(?<=stock )|(?<=share )|(?<=asset )|(?<=property ))sales"
    r"|\bcomparable(?= (?:company |restaurant |club )?(?:sales|revenue))"
    r"|\bdue(?= to (?:related|affiliat|officer|director|\w+holder))"
    r"|(?:(?<=pay )|(?<=paid )|(?<=drew )|(?<=write[ -])|(?<=wrote )|(?<=paying ))down)"
)
_IN_OTHER_WORDS = {"attributable": "available", "gain": "rise", "sales": "sold ", "comparable": "same store"}
_ANY_HEADING = terms_of(
    "results financial performance liquidity capital resources outlook profitability position condition operations cash"
    " balance sheet statement takeaway watch"
)
_A_SHARE_COUNT, _A_MARGIN = terms_of("share"), terms_of("margin")
_A_LABEL = re.compile(r"([^:$%.]{2,60}): ")
NO_CLAIM = re.compile(
    r"(?<![\d$,.])(?:000|12[ -]months?|5[23](?:[ -]weeks?|- )|\d\d?(?=[ -]weeks? (?:period )?end))"
    r"|\b(?:notes|items) \d\d?(?:(?:,|,? and) \d\d?\b(?![.,]?\d|%))+"
    r"|(?<=[:;,] )(?:and |or )?\(\d\) (?=[a-z])"
    r"|\b(?:pp?\.|pg\.?|pages?|slides?|exhibits?|parts?|table|figure|footnote|basel|class|series|stage|step|covid|s&p"
    r"|fortune|russell|ifrs|sfas|sab|version|(?:assembly|senate|house) bill|[ash]b|proposition)"
    r" ?\d+(?:\.\d+)?(?:(?: ?[-–] ?|, | and )\d+)*(?![\d,.]*(?:%| \w+illion))"
    r"|\b(?:10[ ]?[kq]|401 ?\(?k|24/7|364-day)\b"
)
_A_LENGTH = re.compile(rf"(?i)(?:\b(?:first|second|third|fourth|three and)[ -](?:fiscal )?)?(?:{LENGTH.pattern[4:]})")
_OWN_PERIOD = re.compile(
    r"\b(?:(?:for|during|in) the (?:year|period)(?! \w)|year[ -]end|fiscal year|10-[kq]"
    r"|(?:ended|closed|finished) the (?:year|period))\b"
)
_REACH = 400  # Characters on each side of a number that can bear on it.


class Sentence(NamedTuple):
    """What marks one sentence as a retelling of another, and what a retelling must keep."""

    values: tuple[float, ...] = ()
    words: frozenset[str] = frozenset()
    years_back: frozenset[int] = frozenset()
    concepts: Terms = frozenset()
    directions: tuple[int, ...] = ()


@dataclass(slots=True, eq=False)
class Claim(DatedNumber):
    name: Terms = frozenset()
    concept: str | None = None  # The one that is named nearest to it.
    noun: Terms = frozenset()  # The words right after it: what a count counts.
    context: Terms = frozenset()  # Of its sentence, its paragraph and its headings.
    label: Terms = frozenset()  # How its paragraph opens, as in "East Region: revenue rose".
    heading: Terms = frozenset()
    polarity: int = 0  # 1 for a profit or an inflow, -1 for a loss or an outflow.
    signed: bool = False  # Its direction or polarity comes from a sign, and not from words.
    of_a_whole: bool = False
    per_share: bool = False
    total: bool = False  # It is called a total, or the whole company's.
    company_wide: bool = False  # It is called the whole company's.
    borrowed: bool = False  # Its name comes from an earlier clause or sentence.
    subordinate: bool = False  # Its clause gives a cause or a part of something.
    moves: bool = False  # Its clause has a word of change.
    duration: bool = False
    unit_unread: bool = False  # A word that may be its scale follows a bare amount, as in "sales were 82 crore".
    words: str = ""  # Those of its clause.
    years_beside: tuple[str, ...] = ()  # The last year that is printed before it, and the first after it.
    concepts_beside: Terms = frozenset()  # Between the numbers on either side.
    currency: str | None = None
    hedge: str | None = None
    timeless: bool = False  # It says how things stand, and not what happened.
    forecast: bool = False
    in_a_list: bool = False
    contradicts_itself: bool = False  # "Rose from 5 to 4".
    sentence: Sentence = field(default_factory=Sentence)


class Reader:
    """Reads sentences in order, since one leans on its headings and on the sentence before it."""

    def __init__(self, calendar: Calendar) -> None:
        self._calendar, self._timeline = calendar, Timeline(calendar)
        self._headings: list[Terms] = []
        self._subject: Terms = frozenset()
        self._opening: Terms = frozenset()
        self._label: Terms = frozenset()
        self._company_wide = False  # By the heading.

    def heading(self, text: str) -> None:
        terms = terms_of(text)
        self._headings, self._subject, self._opening = [*self._headings[-2:], terms], terms, frozenset()
        self._company_wide = not terms - _ANY_HEADING and bool(_THE_COMPANY.search(text.lower()))
        lower = text.lower()
        spans = [*self._no_claims(lower), *((one.start, one.end) for one in mentions(lower, self._calendar))]
        self._timeline.heading(text, self._unread(_blanked(lower, spans), ()))

    def read(self, sentence: str, opens: bool = False) -> list[Claim]:
        """`opens` is for the first sentence of a paragraph."""
        return self._read(sentence, opens, in_full=True)

    def skim(self, sentence: str) -> None:
        """Takes in only what later sentences may lean on."""
        self._read(sentence, opens=False, in_full=False)

    def _read(self, sentence: str, opens: bool, in_full: bool) -> list[Claim]:
        # Not `lower()` alone, which makes a few letters longer.
        dated = "".join(letter.lower()[0] for letter in sentence) if not sentence.isascii() else sentence.lower()
        named = mentions(dated, self._calendar)
        no_claims = self._no_claims(dated)
        text = _blanked(dated, [*no_claims, *((one.start, one.end) for one in named)])
        text = _NO_GRAMMAR.sub(lambda found: _IN_OTHER_WORDS.get(found[0], "").ljust(len(found[0]), "#"), text)
        if opens:
            self._open(text)
        claims = [Claim(one) for one in quantities(sentence) if not any(a < one.end <= b for a, b in no_claims)]
        opening = terms_of(_BREAK.split(text[: claims[0].quantity.start if claims else _REACH], 1)[0])
        subject = opening if opening - GENERIC else self._subject
        self._opening = opening if opens else self._opening
        if claims:
            _describe(claims, text, subject)
        if claims and in_full:
            self._place(claims, sentence, text, frozenset(one.years_back for one in named if not one.relative))
        self._timeline.date(claims, named, dated)
        self._timeline.doubt(claims, self._unread(text, claims))
        self._subject = subject if subject & TERMS or not self._subject & TERMS or opens else self._subject
        return claims

    def _open(self, text: str) -> None:
        """A paragraph that opens with its own words for an item does not lean on the one before."""
        label = _A_LABEL.match(text)
        self._label = terms_of(label[1]) - _ANY_HEADING if label else frozenset()
        if terms_of(text[:24]) and not text.startswith(("the ", "this ", "these ")):
            self._subject = self._headings[-1] if self._headings else frozenset()
        self._timeline.paragraph()

    def _place(self, claims: Sequence[Claim], sentence: str, text: str, years_back: frozenset[int]) -> None:
        """Gives the claims what they share."""
        terms, timeless, forecast = terms_of(text), still_holds(sentence), _A_FORECAST.search(text)
        context = terms.union(self._subject, self._opening, *self._headings)
        values = tuple(one.quantity.value for one in claims if one.quantity.kind != "number")
        words, directions = frozenset(re.findall(r"[a-z]+", text)), tuple(map(direction_of, ANY_MOVE.finditer(text)))
        whole, years = Sentence(values, words, years_back, terms & TERMS, directions), list(_A_YEAR.finditer(sentence))
        for claim in claims:
            start, end = claim.quantity.start, claim.quantity.end
            claim.timeless, claim.context, claim.sentence = timeless, context, whole
            claim.forecast = forecast is not None and not _BREAK.search(text, end, max(end, forecast.end()))
            claim.total |= self._company_wide and not self._label
            claim.years_beside = (
                next((one[0] for one in reversed(years) if one.end() <= start), ""),
                next((one[0] for one in years if one.start() >= end), ""),
            )
            claim.label, claim.heading = self._label, self._headings[-1] if self._headings else frozenset()
            if claim.quantity.kind == "money":
                claim.currency = currency_in(sentence[max(0, start - 3) : end].split(" ", start > 2)[-1])
                claim.currency = claim.currency or currency_in(claim.quantity.text)
            elif claim.quantity.kind == "number" and (unit := re.match(r" (?:euros|pounds sterling)", text[end:])):
                claim.currency = currency_in(unit[0])

    def _no_claims(self, text: str) -> list[tuple[int, int]]:
        """The spans of references, and of periods such as "the third quarter". They are no part of a name either."""
        usual = (YEAR_TO_DATE, 3, 6, 9, 12, self._calendar.months)
        lengths = [one for one in _A_LENGTH.finditer(text) if length_of(one) in usual]
        return [one.span() for one in (*NO_CLAIM.finditer(text), *lengths)]

    def _unread(self, text: str, claims: Sequence[Claim]) -> str:
        """The blanked text with "@" for its numbers, and without the words that only stand for its own period."""
        for claim in claims:
            start, end = claim.quantity.start, claim.quantity.end
            text = f"{text[:start]}{'@' * (end - start)}{text[end:]}"
        if end_day := self._calendar.end:
            closing = rf"\b(?:end of {end_day:%B}|{end_day:%B} {end_day.day})\b".lower()
            text = re.sub(closing, lambda found: " " * len(found[0]), text)
        return _OWN_PERIOD.sub(lambda found: " " * len(found[0]), text)


def _blanked(text: str, spans: Sequence[tuple[int, int]]) -> str:
    """Without the comma of "June 30, 2023", and what else in a date could pass for grammar."""
    for start, end in spans:
        text = f"{text[:start]}{'#' * (end - start)}{text[end:]}"
    return text


def _describe(claims: list[Claim], text: str, subject: Terms) -> None:
    edges = [0, *(at for one in claims for at in (one.quantity.start, one.quantity.end)), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    left, moving = _without_label(gaps[0])[-_REACH:], 0
    for index, claim in enumerate(claims):
        left, gap = _without_hedge(claim, left), gaps[index + 1][:_REACH]
        before, is_new_clause = _clause(left)
        of_a_whole = _OF_A_WHOLE.match(gap) if claim.quantity.kind == "percent" else None
        claim.per_share = bool(_PER_SHARE.match(gap))
        closes_an_aside = claim.quantity.kind == "percent" and gap[:1] in (")", ",") and bool(_MOVE_IN.match(gap))
        after, following = _divide(gap[of_a_whole.end() if of_a_whole else closes_an_aside :])
        after = _own_words(claim, before, after, is_first=not index or is_new_clause)
        linked = (
            _link(claim, claims[max(0, index - 2) : index], f"{before} {after}", left) if not is_new_clause else None
        )
        _name(claim, before, after, linked, claims[index - 1].name if index else subject)
        claim.noun, claim.duration = frozenset(terms_in_order(gap[:40])[:2]), bool(_A_DURATION.match(gap))
        is_bare = claim.quantity.kind != "percent" and not claim.quantity.power and not claim.per_share
        claim.unit_unread = is_bare and bool(terms_of(before) & TERMS and terms_of(gap.lstrip(" ").split(" ")[0]))
        claim.words = f"{before} {after}"
        claim.polarity = polarity_of(result[0]) if (result := _A_RESULT.match(gap)) else claim.polarity
        claim.moves = bool(ANY_MOVE.search(f"{before} {after}") or (linked and linked.moves))
        claim.subordinate = is_new_clause or bool(index and claims[index - 1].subordinate)
        claim.concepts_beside = (terms_of(left) | terms_of(after)) & TERMS
        claim.of_a_whole = _is_a_share(claim, linked, f"{left} {after}") or bool(of_a_whole)
        around = Context(before, text[claim.quantity.end :][:80], linked, moving if linked else 0)
        moving = read_role(claim, around, improves=bool(claim.name & _DESIRED) and "expense" not in claim.name)
        if claim.of_a_whole and gap.startswith((" of ", ") of ")) and claim.link == "restated":
            claim.role, claim.direction = "any", 0
        if claim.polarity < 0 and before.endswith((" to a ", " to an ")):
            claim.direction = 0  # A result that "slips to a loss" says nothing of the loss's size.
        left = following[-_REACH:]
    for previous, claim in zip([None, *claims], claims, strict=False):
        _take_sign(claim, read_sign(claim.quantity, text))
        claim.contradicts_itself = previous is not None and _contradicts(previous, claim)


def _without_label(opening: str) -> str:
    """A label such as "Balance sheet:" is no part of a name that follows it."""
    label = _A_LABEL.match(opening)
    if label and (rest := terms_of(opening[label.end() :])) and (rest & TERMS or terms_of(label[1]) <= _ANY_HEADING):
        return opening[label.end() :]
    return opening


def _clause(left: str) -> tuple[str, bool]:
    """The words of its own clause before a number, and whether another clause has come between."""
    *others, before = _BREAK.split(left)
    resumed = _RESUMES.search(before) if others else None
    return f"{others[0]}{before[resumed.end() :]}" if resumed else before, bool(others)


def _without_hedge(claim: Claim, left: str) -> str:
    if hedge := _HEDGE.search(left, max(0, len(left) - 20)):
        claim.hedge = "about" if hedge["tilde"] else hedge.lastgroup
        return left[: hedge.start()]
    return left


def _divide(gap: str) -> tuple[str, str]:
    """The words between two numbers: those that name the first, and those that lead to the second."""
    stop = min((found.start() for one in (_BREAK, COMPARISON) if (found := one.search(gap))), default=None)
    head, pauses = gap[:stop], [found.start() for found in _PAUSE.finditer(gap[:stop])]
    if not terms_of(head[: pauses[0]] if pauses else head):
        return "", gap
    if stop is not None:
        return head, gap[stop:]
    if re.search(r"\.\W*$", gap) or not pauses:
        return gap, gap[found.start() :] if (found := re.search(r"\b(?:from|to|by)\W*$", gap)) else gap
    cut = next((at for at in pauses if ANY_MOVE.search(gap, at, at + 24) or gap.startswith(", and", at)), pauses[-1])
    return gap[:cut], gap[cut:]


def _own_words(claim: Claim, before: str, after: str, is_first: bool) -> str:
    """Of the words after a number, those that name it: not a remark, as in "rose to $5 million on higher prices"."""
    if claim.per_share:
        per_share = _PER_SHARE.match(after)
        return per_share[0] if per_share else " per share"
    goes_on = not is_first and re.search(r"\b(?:to|from|vs\.?|versus) $", before) and not terms_of(before)
    has_moved = terms_of(before) & TERMS and ANY_MOVE.search(f"{before} {after}")
    if (
        (has_moved and _AN_ASIDE.match(after))
        or (terms_of(before) & TERMS and _A_NEW_PHRASE.match(after))
        or (goes_on and (_AN_ASIDE.match(after) or after.startswith(" for ")))
    ):
        return ""
    return after


def _is_named(words: str) -> bool:
    terms = terms_of(_PER_SHARE.sub("", words))
    return bool(
        terms - GENERIC
        or (terms and re.search(r"\btotal (?:exp|cost|inc)|\b(?:profit|income|margin) (?:of|was)", words))
    )


def _link(claim: Claim, earlier: Sequence[Claim], words: str, left: str) -> Claim | None:
    """The earlier claim that is about the same item, if there is one. Sets how the two are linked."""
    if not earlier:
        return None
    previous, terms = earlier[-1], terms_of(words)
    compares = COMPARISON.search(left) or _FROM.search(left)
    is_another = not terms & previous.name and (terms & TERMS or left.endswith(" of "))
    if left in (" (", ", or ") and claim.quantity.kind == "percent" and _MOVE_IN.match(words, len(left)):
        claim.link, previous.name = "restated", terms  # As in "a $5 million (10%) fall in loans".
        previous.concept = min(terms & TERMS, default=None)
        return previous
    if left in (", or ", " or ") and previous.quantity.kind != claim.quantity.kind:
        claim.link = "restated"
        return previous
    if (_is_named(words) and (is_another or not compares)) or (terms == _A_MARGIN and previous.concept == "REVENUE"):
        return None
    claim.link = "same item"
    peer = earlier[0] if previous.link == "restated" else previous
    if _LISTS.fullmatch(_OF_A_WHOLE.sub("", left)) and peer.quantity.kind == claim.quantity.kind:
        claim.link, claim.in_a_list, peer.in_a_list = "listed", True, True
        return peer
    is_tiny = left == " (" and claim.quantity.kind == "money" and claim.quantity.value * 1e4 < previous.quantity.value
    if _RESTATES.fullmatch(left) and (previous.quantity.kind != claim.quantity.kind or claim.per_share or is_tiny):
        claim.link = "restated"
    return previous


def _name(claim: Claim, before: str, after: str, linked: Claim | None, inherited: Terms) -> None:
    words = f"{before} {after}"
    own, is_named = terms_of(words), _is_named(words)
    if linked:
        claim.name, claim.borrowed = own | linked.name, linked.borrowed
    elif own == _A_MARGIN:
        # In "sales of $5 million, a margin of 9%" the margin is some profit's, and not the sales' share of anything.
        claim.name, claim.borrowed = own | inherited - {"REVENUE"}, True
    else:
        stands_alone = "income" in own or (own and not re.search(r"\b(?:the|this|these|an?|its|our) ", before))
        claim.name = own if is_named else own | (inherited - TERMS if stands_alone else inherited)
        claim.borrowed = claim.name != own
    usual = linked.concept if linked else min(claim.name & TERMS, default=None)
    claim.concept = usual if usual and claim.link == "restated" else _nearest_concept(before, after) or usual
    claim.polarity = _polarity(words) or (linked.polarity if linked and not is_named else 0)
    claim.company_wide = bool(_THE_COMPANY.search(words) or (linked and linked.company_wide))
    claim.total = claim.company_wide or bool(_A_TOTAL.search(before) or (linked and linked.total))
    claim.per_share |= claim.name >= _A_SHARE_COUNT and claim.quantity.kind == "money" and claim.quantity.value < 100


def _nearest_concept(before: str, after: str) -> str | None:
    behind, ahead = ([one for one in terms_in_order(part) if one in TERMS] for part in (before, after))
    nearest = ahead[:1] if ahead and re.match(r"\)? (?:of|in|on|for) ", after) else behind[-1:] or ahead[:1]
    return nearest[0] if nearest else None


def _polarity(words: str) -> int:
    words = re.sub(r"\b(?:loan|credit|lease) loss(?:es)?|\bincome tax|\bfixed income", "", words)
    if re.search(r"\b(?:lost|losing|after using|consum(?:ed|ing)|shortfall|burning|in the red)\b", words):
        return -1
    return polarity_of(words) or int(bool(re.search(r"\b(?:earned|brought in|generating)\b", words)))


def _is_a_share(claim: Claim, linked: Claim | None, words: str) -> bool:
    is_said = _A_SHARE.search(words) or (linked and linked.of_a_whole) or "  of" in words
    return claim.quantity.kind == "percent" and bool(is_said)


def _take_sign(claim: Claim, sign: int) -> None:
    """A sign gives a change its direction, and a level its polarity."""
    if not sign:
        return
    is_rate = claim.quantity.kind == "percent" and not claim.of_a_whole
    if (
        claim.role == "change"
        or (is_rate and (claim.link != "new" or sign > 0 or claim.role == "any"))
        or (claim.link != "new" and sign > 0)
    ):
        is_growth = claim.direction > 0 and sign < 0 and not claim.quantity.text.startswith("(")
        claim.signed = not claim.direction or is_growth
        claim.role, claim.earlier, claim.direction = "change", False, sign if claim.signed else claim.direction
    else:
        claim.polarity, claim.signed = sign, True


def _contradicts(previous: Claim, claim: Claim) -> bool:
    """Whether two levels of one item, side by side, move against the sentence's verb."""
    if claim.link != "same item" or claim.earlier == previous.earlier or {claim.role, previous.role} != {"level"}:
        return False
    then, now = (claim, previous) if claim.earlier else (previous, claim)
    alike = now.polarity == then.polarity >= 0 or (now.polarity == then.polarity and not now.signed)
    if alike and (now.quantity.kind, now.quantity.power, now.per_share) == (
        then.quantity.kind,
        then.quantity.power,
        then.per_share,
    ):
        now.contradicts_itself = now.direction * (now.quantity.value - then.quantity.value) < 0
    return claim.contradicts_itself
