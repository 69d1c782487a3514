"""The words that belong to each number of a sentence, and the item that they name."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from findsum.facts.concepts import TERMS, terms_in_order, terms_of
from findsum.language import lexicon
from findsum.language.currencies import currency_in
from findsum.language.rules import Rules
from findsum.language.terms import GENERIC, Terms
from findsum.reading.claims import measures, wording
from findsum.reading.claims.record import Claim

RULES = Rules(__file__)

ANY_HEADING = terms_of(
    "results financial performance liquidity capital resources outlook profitability position condition operations cash"
    " balance sheet statement takeaway watch"
)
_MOST_PAUSES = 8
_REACH = wording.REACH


def describe(claims: list[Claim], said: wording.Wording, subject: Terms) -> None:
    """Give each claim its item, unit, measure and direction. `subject` serves where its clause names no item."""
    text, forecast = said.text, RULES.forecast.search(said.text)
    edges = [0, *(at for one in claims for at in (one.quantity.start, one.quantity.end)), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    left, moving = _without_label(gaps[0])[-_REACH:], 0
    for index, claim in enumerate(claims):
        left, gap, end = _without_hedge(claim, left), gaps[index + 1][:_REACH], claim.quantity.end
        before, is_new_clause = _clause(left)
        after, following = _words_after(claim, before, gap, is_first=not index or is_new_clause)
        claim.words = f"{before}@{after}"
        linked = _link(claim, claims[max(0, index - 2) : index], left) if index and not is_new_clause else None
        _name(claim, linked, claims[index - 1].name if index else subject)
        _read_unit(claim, linked, left, gap)
        claim.subordinate = is_new_clause or bool(index and claims[index - 1].subordinate)
        claim.forecast = bool(forecast and not wording.RULES.clause_break.search(text, end, max(end, forecast.end())))
        moving = measures.read(claim, before, text[end : end + 80], linked, moving if linked else 0)
        left = following[-_REACH:]
    _name_lists(claims, said)
    measures.finish(claims, text)


def label_of(text: str) -> Terms:
    """Return the terms before a paragraph's colon, less those that any heading may have."""
    label = RULES.label.match(text)
    return terms_of(label[1]) - ANY_HEADING if label else frozenset()


def _without_label(opening: str) -> str:
    """A label such as "Balance sheet:" is no part of a name that follows it."""
    label = RULES.label.match(opening)
    if label and (rest := terms_of(opening[label.end() :])) and (rest & TERMS or not label_of(opening)):
        return opening[label.end() :]
    return opening


def _without_hedge(claim: Claim, left: str) -> str:
    hedge = RULES.hedge.search(left, max(0, len(left) - 20))
    claim.hedge = hedge.lastgroup if hedge else None
    return left[: hedge.start()] if hedge else left


def _clause(left: str) -> tuple[str, bool]:
    """Return the words of its own clause before a number, and whether another clause has come between."""
    *others, before = wording.RULES.clause_break.split(left)
    before = RULES.earlier_clause.sub("", before)
    resumed = RULES.resumes.search(before) if others else None
    return f"{others[0]}{before[resumed.end() :]}" if resumed else before, bool(others)


def _words_after(claim: Claim, before: str, gap: str, is_first: bool) -> tuple[str, str]:
    """Return the words after a number that name it, and those that lead to the next number."""
    is_rate = claim.quantity.kind == "percent"
    whole, per_share = RULES.of_a_whole.match(gap) if is_rate else None, RULES.per_share.match(gap)
    claim.of_a_whole, claim.per_share = bool(whole), bool(per_share)
    closes_an_aside = is_rate and gap[:1] in (")", ",") and bool(RULES.move_in.match(gap))
    after, following = _divide(gap[whole.end() if whole else closes_an_aside :])
    if per_share:
        return per_share[0], following
    # A remark names nothing, as in "rose to $5 million on higher prices".
    has_item = terms_of(before) & TERMS
    has_moved = has_item and lexicon.RULES.any_move.search(f"{before} {after}")
    goes_on = not is_first and RULES.goes_on.search(before) and not terms_of(before)
    is_remark = ((has_moved or goes_on) and RULES.aside.match(after)) or (goes_on and after.startswith(" for "))
    return "" if is_remark or (has_item and RULES.new_phrase.match(after)) else after, following


def _divide(gap: str) -> tuple[str, str]:
    """Return the words between two numbers in two parts: the first number's, and the second's."""
    stops = (rule.search(gap) for rule in (wording.RULES.clause_break, lexicon.RULES.comparison))
    stop = min((found.start() for found in stops if found), default=None)
    head, pauses = gap[:stop], [found.start() for found in RULES.pause.finditer(gap[:stop])]
    if not terms_of(head[: pauses[0]] if pauses else head):
        return "", gap
    if stop is not None:
        return head, gap[stop:]
    if gap.rstrip(" \"”')").endswith(".") or not pauses:
        return gap, gap[found.start() :] if (found := RULES.leads_on.search(gap)) else gap
    turns = (at for at in pauses if lexicon.RULES.any_move.search(gap, at, at + 24) or gap.startswith(", and", at))
    cut = next(turns, pauses[-1])
    return gap[:cut], gap[cut:]


def _is_named(words: str) -> bool:
    terms = terms_of(RULES.per_share.sub("", words))
    return bool(terms - GENERIC or (terms and RULES.plain_item.search(words)))


def _link(claim: Claim, earlier: Sequence[Claim], left: str) -> Claim | None:
    """Return the earlier claim that is about the same item, if there is one, and set how the two are linked."""
    previous, terms, quantity = earlier[-1], terms_of(claim.words), claim.quantity
    is_another_kind = previous.quantity.kind != quantity.kind
    if left in (" (", ", or ") and quantity.kind == "percent" and RULES.move_in.match(claim.words, len(left) + 1):
        claim.link, previous.name = "restated", terms  # As in "a $5 million (10%) fall in loans".
        previous.concept = min(terms & TERMS, default=None)
        return previous
    if left in ("-", "–") or (left in (", or ", " or ") and is_another_kind):
        claim.link = "restated"
        return previous
    compares = lexicon.RULES.comparison.search(left) or RULES.since.search(left)
    is_another = not terms & previous.name and (terms & TERMS or left.endswith(" of "))
    is_a_margin = terms == {"margin"} and previous.concept == "REVENUE"
    names_both = left == " and " and not terms_of(previous.words) and "respectively" in claim.sentence.text
    if is_a_margin or (_is_named(claim.words) and (is_another or not compares) and not names_both):
        return None
    peer = earlier[0] if previous.link == "restated" else previous
    if RULES.lists.fullmatch(RULES.of_a_whole.sub("", left)) and peer.quantity.kind == quantity.kind:
        claim.link, claim.in_a_list, peer.in_a_list = "listed", True, True
        return peer
    is_tiny = left == " (" and quantity.kind == "money" and quantity.value * 1e4 < previous.quantity.value
    restates = RULES.restates.fullmatch(left) and (is_another_kind or claim.per_share or is_tiny)
    claim.link = "restated" if restates else "same item"
    return previous


def _name(claim: Claim, linked: Claim | None, inherited: Terms) -> None:
    own, is_named = terms_of(claim.words), _is_named(claim.words)
    before, _, after = claim.words.partition("@")
    if linked:
        claim.name, claim.borrowed = own | linked.name, linked.borrowed
    elif own == {"margin"}:
        # In "sales of $5 million, a margin of 9%" the margin is some profit's, and not the sales' share of anything.
        claim.name, claim.borrowed = own | inherited - {"REVENUE"}, True
    else:
        stands_alone = "income" in own or (own and not RULES.determiner.search(before))
        claim.name = own if is_named else own | (inherited - TERMS if stands_alone else inherited)
        claim.borrowed = claim.name != own
    behind, ahead = ([one for one in terms_in_order(part) if one in TERMS] for part in (before, after))
    nearest = ahead[:1] if ahead and RULES.names_after.match(after) else behind[-1:] or ahead[:1]
    usual = linked.concept if linked else min(claim.name & TERMS, default=None)
    claim.concept = nearest[0] if nearest and not (usual and claim.link == "restated") else usual
    claim.polarity = _polarity(claim.words) or (linked.polarity if linked and not is_named else 0)


def _polarity(words: str) -> int:
    words = RULES.no_result.sub("", words)
    return -1 if RULES.loses.search(words) else lexicon.polarity_of(words) or int(bool(RULES.earns.search(words)))


def _read_unit(claim: Claim, linked: Claim | None, left: str, gap: str) -> None:
    quantity, (before, _, after) = claim.quantity, claim.words.partition("@")
    claim.noun, claim.duration = frozenset(terms_in_order(gap[:40])[:2]), bool(RULES.duration.match(gap))
    claim.polarity = lexicon.polarity_of(result[0]) if (result := RULES.a_result.match(gap)) else claim.polarity
    if quantity.kind == "percent":
        claim.of_a_whole |= bool(RULES.a_share.search(f"{left} {after}") or (linked and linked.of_a_whole))
        return
    claim.per_share |= claim.name >= terms_of("share") and quantity.kind == "money" and quantity.value < 100
    first_word = gap.lstrip(" ").partition(" ")[0]
    claim.unit_unread = not (quantity.power or claim.per_share) and bool(
        terms_of(before) & TERMS and terms_of(first_word)
    )
    text = claim.sentence.text
    code = RULES.currency_before.search(text, max(0, quantity.start - 5), quantity.start)
    name = RULES.currency_after.match(text, quantity.end)
    claim.currency = currency_in(f"{code[0] if code else ''}{quantity.text[:3]} {name[0] if name else ''}")


def _name_lists(claims: Sequence[Claim], said: wording.Wording) -> None:
    """In "sales and profit were $9 and $2", each number has its own item."""
    starts = [at for at, claim in enumerate(claims) if claim.link not in ("listed", "restated")]
    for start, end in pairwise([*starts, len(claims)]):
        listed = [one for one in claims[start:end] if one.link != "restated"]
        runs = [one.run for one in said.mentions]
        if len(listed) < 2 or len(listed) in map(runs.count, runs):
            continue  # The list may run through years.
        after = said.text[listed[-1].quantity.end :][:_REACH].partition(", respectively")[0]
        names = _list_of(listed[0].words.partition("@")[0], len(listed)) or _list_of(after, len(listed))
        if not (
            names and ("respectively" in said.text or all(terms_of(name) & TERMS & listed[0].name for name in names))
        ):
            continue
        # A part without a concept shares the last one, as in "domestic and foreign sales".
        shared = [term for term in terms_in_order(" ; ".join(names)) if term in TERMS][-1:]
        for claim, name in zip(listed, names, strict=True):
            own = [term for term in terms_in_order(name) if term in TERMS] or shared
            claim.name, claim.concept = terms_of(name).union(own), own[-1] if own else None
            claim.link, claim.in_a_list, claim.polarity = (
                claim.link if claim is listed[0] else "new",
                False,
                _polarity(name),
            )


def _list_of(words: str, count: int) -> list[str]:
    """Return the last `count` names of a list, if the words can be parted so that no name is cut."""
    pauses, whole = list(RULES.list_pause.finditer(words))[-_MOST_PAUSES:], terms_of(words)
    for cuts in reversed(list(combinations(pauses, count - 1))):
        edges = [0, *(at for cut in cuts for at in cut.span()), len(words)]
        names = [words[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        terms = [terms_of(name) for name in names]
        if "and" in cuts[-1][0] and all(terms) and frozenset().union(*terms) == whole:
            return names
    return []
