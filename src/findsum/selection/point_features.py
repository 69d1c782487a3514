"""What the report at hand says about how much each sentence of its MD&A matters, and which two tell the same."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from findsum.filings.outline.subjects import Subject, subject_of
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence
from findsum.selection.document import place_number, stated
from findsum.selection.features import Columns, log_size
from findsum.selection.vocabulary import Floats, Grams

CANDIDATES = 130

_HEADLINES = ("revenue", "gross_profit", "operating_income", "net_income", "operating_cash_flow", "income_tax")
_OF_A_HEADING = (
    Subject.OVERVIEW,
    Subject.LINE_ITEM,
    Subject.ELSEWHERE,
    Subject.ASIDE,
    Subject.FUNDING,
    Subject.UNKNOWN,
)
_UNKNOWN = -9.0


class Candidates:
    """The sentences whose wording is likeliest to tell a point, among all those of an MD&A.

    `chances` are the wording model's for all, and `rarity` is by hashed word.
    """

    def __init__(
        self, reading: Reading, every: Sequence[Sentence], chances: Mapping[str, Floats], rarity: Floats
    ) -> None:
        self._reading, self._every, self._rarity, self._all_chances = reading, every, rarity, chances
        promise = chances["point"] + 0.2 * chances["worth"]
        self._at = np.sort(np.argsort(-promise, kind="stable")[:CANDIDATES])
        self.sentences = [every[at] for at in self._at]
        self.chances = {name: values[self._at] for name, values in chances.items()}

    def columns(self) -> Columns:
        rows = [self._of_sentence(one) | self._of_amounts(one) | self._of_item(one) for one in self.sentences]
        own: Columns = {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
        return {**self.chances, **own, **self._of_neighbours(), **self._of_echoes(), **self._of_company()}

    def pair_columns(self) -> dict[str, Floats]:
        """Return, for each two sentences, the signs that they tell the same point."""
        paragraphs = np.array([place_number(one.place) * 100_000 + one.paragraph for one in self.sentences])
        headings = np.array([id(one.heading) for one in self.sentences])
        items = np.array([id(one.link.item or one) for one in self.sentences])
        columns = {
            "similarity": self._similarity,
            "similarity_squared": self._similarity**2,
            "any_number": self._shared_numbers > 0,
            "two_numbers": self._shared_numbers > 1,
            "paragraph": paragraphs[:, None] == paragraphs,
            "heading": headings[:, None] == headings,
            "adjacent": abs(self._at[:, None] - self._at) == 1,
            "item": items[:, None] == items,
        }
        return {name: values.astype(np.float32) for name, values in columns.items()}

    @cached_property
    def _grams(self) -> Grams:
        return Grams.of(one.text for one in self._every)

    @cached_property
    def _similarity(self) -> Floats:
        """The cosine of each two sentences' rare words, with those of the headings that name their part."""
        grams = Grams.of(" ".join((*one.scope, one.text)) for one in self.sentences)
        words = np.flatnonzero(np.bincount(grams.words))  # `np.unique` would import `numpy.ma`, which is slow.
        columns = words.searchsorted(grams.words)
        vectors = np.zeros((grams.count, len(words)), np.float32)
        vectors[grams.word_owners, columns] = self._rarity[grams.words]
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
        similarity: Floats = vectors @ vectors.T
        np.fill_diagonal(similarity, 0)
        return similarity

    @cached_property
    def _shared_numbers(self) -> Floats:
        keys = [{stated(one) for one in sentence.amounts if one.digits > 1} for sentence in self.sentences]
        columns = {key: at for at, key in enumerate(set().union(*keys))}
        has = np.zeros((len(keys), len(columns)), np.float32)
        for row, own in enumerate(keys):
            has[row, [columns[key] for key in own]] = 1
        shared: Floats = has @ has.T
        np.fill_diagonal(shared, 0)
        return shared

    def _of_sentence(self, sentence: Sentence) -> dict[str, float]:
        period, subjects = sentence.period, [subject_of(heading) for heading in sentence.headings]
        return {
            "place": place_number(sentence.place),
            "paragraph": sentence.paragraph,
            "position": sentence.position,
            "depth": len(subjects),
            "words": len(sentence.text.split()),
            "in_a_list": sentence.lead_in is not None,
            "after_table": sentence.after_table,
            "opens_heading": not sentence.previous or sentence.previous.heading is not sentence.heading,
            "named_years_back": -1 if period.named is None else period.named,
            "implied_years_back": period.implied,
            "of_a_quarter": 3 in period.months,
            "of_longer": bool(period.months - {3}),
            "has_scope": len(sentence.scope),
            **{f"under_{one.name.lower()}": one in subjects for one in _OF_A_HEADING},
        }

    def _of_amounts(self, sentence: Sentence) -> dict[str, float]:
        money = [one.value for one in sentence.amounts if one.kind == "money"]
        rates = [one.value for one in sentence.amounts if one.kind == "percent"]
        sizes = {
            f"{which}_to_{name}": _log_ratio(amount, size)
            for which, amount in (("first", money[0] if money else 0), ("largest", max(money, default=0)))
            for name, size in self._sizes.items()
        }
        return {"amounts": len(money), "rates": len(rates), "first_rate": rates[0] if rates else -1, **sizes}

    def _of_item(self, sentence: Sentence) -> dict[str, float]:
        """A sentence that gives only the reasons is about the item of the sentence before it."""
        link, before = sentence.link, sentence.previous if sentence.position else None
        item = link.item or (before.link.item if before else None)
        change = abs(item.current.amount - item.prior.amount) if item and item.prior and item.unit == "money" else 0
        named = self._reading.parts.named_in(" ".join(sentence.scope))
        part = next((one.revenue for one in self._reading.business_segments if one.name == named), None)
        part_change = abs(part.current.amount - part.prior.amount) if part and part.prior else 0
        return {
            "states": len(link.states),
            "at_odds": link.at_odds,
            "item_is_inherited": item is not link.item,
            "item_in_income": bool(item and item.statement == "income"),
            **{f"is_{name}": bool(item and item.is_a(name)) for name in _HEADLINES},
            **{f"change_to_{name}": _log_ratio(change, size) for name, size in self._sizes.items()},
            "item_growth": _log_ratio(change, item.prior.amount if item and item.prior else 0),
            "segment_share": _log_ratio(part.current.amount if part else 0, self._sizes["revenue"]),
            "segment_change": _log_ratio(part_change, self._sizes["revenue_change"]),
            "segment_growth": _log_ratio(part_change, part.current.amount if part else 0),
        }

    @cached_property
    def _sizes(self) -> dict[str, float]:
        """What an amount is measured against."""
        items = self._reading.accounts.standard

        def sizes(*names: str) -> tuple[float, float]:
            item = next((items[name] for name in names if name in items and items[name].period), None)
            now, then = (item.current.amount, item.prior.amount if item.prior else 0) if item else (0, 0)
            return max(abs(now), abs(then)), abs(now - then)

        (revenue, revenue_change), (earnings, earnings_change) = sizes("revenue", "bank_revenue"), sizes("net_income")
        return {
            "revenue": revenue,
            "revenue_change": revenue_change,
            "earnings": earnings,
            "earnings_change": earnings_change,
            "assets": sizes("total_assets")[0],
        }

    def _of_neighbours(self) -> Columns:
        point, count = self._all_chances["point"], len(self._every)
        groups: dict[str, list[object]] = {
            "paragraph": [(one.place, one.paragraph) for one in self._every],
            "heading": [(one.place, one.heading) for one in self._every],
            "place": [one.place for one in self._every],
        }
        columns: Columns = {"order": self._at, "share_before": self._at / count}
        for name, keys in groups.items():
            numbers = {key: at for at, key in enumerate(dict.fromkeys(keys))}
            members = np.array([numbers[key] for key in keys])
            best, own = np.zeros(len(numbers), np.float32), members[self._at]
            np.maximum.at(best, members, point)
            columns |= {
                f"to_best_of_{name}": point[self._at] / best[own],
                f"sum_of_{name}": np.bincount(members, point)[own],
                f"size_of_{name}": np.bincount(members)[own],
            }
        for name in ("point", "worth"):
            padded, own_chances = np.pad(self._all_chances[name], 1), self.chances[name]
            rank = (own_chances[:, None] < own_chances).sum(axis=1)
            columns |= {f"{name}_before": padded[self._at], f"{name}_after": padded[self._at + 2], f"{name}_rank": rank}
        return columns

    def _of_echoes(self) -> Columns:
        """What management says twice, and above all in its overview, is what it thinks matters."""
        grams, point, similarity = self._grams, self.chances["point"], self._similarity
        stressed = np.log1p(np.maximum(grams.counts()[: len(self._rarity)] - 1, 0)) * self._rarity**2
        keyness = np.zeros(grams.count, np.float32)
        np.maximum.at(keyness, grams.word_owners, stressed[grams.words])
        overview = np.array([one.place == "mda_before" for one in self.sentences])
        elsewhere = overview[:, None] != overview
        mentions = Counter(stated(one) for sentence in self._every for one in sentence.amounts if one.digits > 1)
        return {
            "keyness": keyness[self._at],
            "mean_keyness": (np.bincount(grams.word_owners, stressed[grams.words], grams.count) / (grams.lengths + 1))[
                self._at
            ],
            "nearest": similarity.max(axis=1),
            "nearest_across_overview": (similarity * elsewhere).max(axis=1),
            "nearest_before": np.tril(similarity).max(axis=1),
            "echo": similarity**2 @ point,
            "echo_of_causes": similarity**2 @ (point * self.chances["cause"]),
            "best_echo": (similarity * point).max(axis=1),
            "number_echo": np.minimum(self._shared_numbers, 1) @ point,
            "number_mentions": [max((mentions[stated(q)] for q in one.amounts), default=0) for one in self.sentences],
        }

    def _of_company(self) -> Columns:
        sizes = self._sizes
        return {
            "sentences": len(self._every),
            "quarterly": self._reading.calendar.quarterly,
            "revenue": log_size(sizes["revenue"]),
            "revenue_moved": _log_ratio(sizes["revenue_change"], sizes["revenue"]),
            "earnings_moved": _log_ratio(sizes["earnings_change"], sizes["earnings"]),
            "segments": len(self._reading.business_segments),
        }


def _log_ratio(amount: float, size: float) -> float:
    return float(np.log10(abs(amount / size))) if amount and size else _UNKNOWN
