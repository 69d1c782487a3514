"""What happened to the company itself, in the filing's words: a large deal, a bankruptcy, a year of 53 weeks."""

import re
from collections.abc import Iterator
from dataclasses import replace

from findsum.language.passages import LEANS_BACK
from findsum.language.quantities import quantities
from findsum.language.references import is_dangling
from findsum.language.time import mentions, named_years_back
from findsum.models.grounded.analyst.sources import Sentence, Sources
from findsum.models.grounded.readable import standing_alone
from findsum.reading.prose_unit import scaled
from findsum.records import MDA_PLACES

_NAMED = r"[^.;]{0,120}?\b(?-i:[A-Z][A-Za-z]+)"
# Each event's words, and the concept whose size shows that it was large although its sentence gives no price.
_EVENTS = {
    "bankruptcy": (
        r"\b(?:we|company|its \w+ subsidiaries)\b[^.]{0,80}\bfiled\b.{0,60}\bpetitions?\b.{0,120}chapter 11"
        r"|emerged from (?:chapter 11|bankruptcy)",
        None,
    ),
    "acquisition": (
        rf"\b(?:(?:completed|closed(?: on)?|consummated) (?:the|its|our) (?:\S+ ){{0,3}}(?:acquisition of"
        rf"|merger with|business combination with)|(?:we|company) acquired){_NAMED}",
        "acquisitions",
    ),
    "disposal": (
        r"\b(?:completed|closed(?: on)?|consummated) (?:the|its|our) (?:\S+ ){0,3}(?:sale|divestiture|spin-?off"
        r"|separation|disposition) of\b"
        r"(?!.{0,60}\b(?:shares|units|notes|stock|warrants|securities|bonds)\b)",
        "discontinued_operations",
    ),
    "purchase": (r"\bentered into an? (?:\S+ ){0,3}agreement\b[^.;]{0,60}\b(?:to|will) acquire\b", ""),
    "merger": (
        r"\bentered into (?:an? |the )(?:\S+ ){0,2}(?:agreement and plan of merger|merger agreement"
        r"|business combination agreement)",
        None,
    ),
}
_UNCERTAIN = re.compile(r"\b(?:[Ii]f|may|could|would|customers?|tenants?)\b")
_ENDED = re.compile(
    r"(?i)\bterminated (?:the|its|our) .{0,30}(?:merger|combination)|(?:merger|combination) agreement .{0,30}(?:was"
    r"|has been) (?:\w+ )?terminated"
)
_EXTRA_WEEK = re.compile(r"(?i)\b(?:53rd|fifty-third|extra|additional|14th) (?:\w+ )?week\b")
_PENDING = ("purchase", "merger")
_LARGE = 0.05  # Of total assets.


def events(sources: Sources) -> Iterator[Sentence]:
    """The first sentence on each event that took place in the report's period or since."""
    sentences = [
        one for one in sources.sentences(*MDA_PLACES) if one.passage.place != "mda_after" and ": " not in one.text
    ]
    taken = set[str]()
    for name, (words, concept) in _EVENTS.items():
        if name in _PENDING and (
            taken & {"acquisition", *_PENDING} or any(_ENDED.search(one.text) for one in sentences)
        ):
            continue
        pattern = re.compile(words, re.I)
        for sentence in (one for one in sentences if pattern.search(one.text)):
            text = _alone(sentence)
            dated = [one for one in mentions(text, sources.calendar) if not one.relative]
            if (
                dated
                and dated[0].years_back <= 0
                and not _UNCERTAIN.search(text[:120])
                and _is_large(text, concept, sources)
            ):
                taken.add(name)
                yield replace(sentence, text=text)
                break


def extra_week(sources: Sources) -> Sentence | None:
    """Management's figure for the week that one of the two periods had more than the other."""
    for sentence in (one for one in sources.sentences(*MDA_PLACES) if _EXTRA_WEEK.search(one.text)):
        text = _alone(sentence)
        recent = named_years_back(text, sources.calendar) in (0, 1)
        sized = re.search(
            r"(?i)week\b[^,]{0,60}(?:contributed|added|accounted|represented|increased|resulted|of approx)[^,]*\$", text
        )
        if recent and sized and re.search(r"(?i)sales|revenue", text):
            return replace(sentence, text=text)
    return None


def _alone(sentence: Sentence) -> str:
    text = standing_alone(sentence.text) or ""
    return "" if LEANS_BACK.match(text) or is_dangling(text, "") else text


def _is_large(text: str, concept: str | None, sources: Sources) -> bool:
    if concept is None:
        return True
    least = _LARGE * sources.amount("total_assets")
    prices = [scaled(one, sources.power).value for one in quantities(text) if one.kind == "money"]
    goodwill = sources.item("total_assets" if re.search(r"(?i)\bmerger\b", text) else "goodwill")
    added = (
        goodwill.current.amount - goodwill.prior.amount
        if goodwill and goodwill.prior and concept == "acquisitions"
        else 0
    )
    return (
        max(prices) >= least if max(prices, default=0) > 1e4 else max(abs(sources.amount(concept)), added) >= least > 0
    )
