"""What the checker is fitted on: labelled numbers, true ones that filings give for free, and mistakes made of both."""

import random
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from checking import sentence_spans
from claims_data import Labelled, chat_summaries, outcomes, real_summaries
from mutations import MUTATIONS, near_item, neighbour, part, quarter, swap

import findsum
from findsum.checking.checker import Checker, checker_of
from findsum.checking.search import Case
from findsum.checking.sentences import statements_of
from findsum.dataset.example import read_example
from findsum.dataset.store import open_dataset
from findsum.records import SECTIONS, TABLE_TOKEN

MUTATIONS_EACH = defaultdict(lambda: 1, chat=2, note=2, management=3)
LONGEST = 5000  # Characters of a note or a section.


class Sample(NamedTuple):
    """`source` is a model, "chat", "note" or "management". `kind` is a mistake's, and None for a true number.

    A number that is settled without the weights has no `case`, and `passes` says how.
    """

    company: str
    source: str
    kind: str | None
    made: bool
    case: Case | None
    passes: bool = False


def labelled_summaries(data):
    return [*real_summaries(data), *chat_summaries(data, "dev")]


def jobs(data, dataset, rows):
    """Yield a name for each filing, and the function that gives its samples."""
    labelled = defaultdict(list)
    for summary in labelled_summaries(data):
        labelled[summary.path].append(summary)
    for path, summaries in sorted(labelled.items()):
        yield path.relative_to(data).as_posix(), partial(of_summaries, summaries)
    dataset = open_dataset(dataset)
    for section in SECTIONS:
        ids = set(random.Random(section).sample(dataset.column(section, "train", "id"), rows))
        for row in dataset.rows(section, "train", ids):
            yield f"{section} {row['id']}", partial(of_row, row)


def of_summaries(summaries):
    checker = checker_of(findsum.read_filing(summaries[0].path))
    return [one for summary in summaries for one in samples_of(summary, checker)]


def of_row(row):
    """With a section hidden, management's own words for it are true claims about the tables. So is our note."""
    checker, company = Checker(read_example(row, None)), row["company_id"].lstrip("0")
    texts = {"management": TABLE_TOKEN.sub("", row["summary"]), "note": findsum.load_summarizer().summarize(row).text}
    summaries = (Labelled(name, None, company, text[:LONGEST], {}, rest_true=True) for name, text in texts.items())
    return [one for summary in summaries for one in samples_of(summary, checker)]


def samples_of(summary, checker):
    cases = dict(cases_in(checker, summary.text))
    true = []
    for _, kind, own in outcomes(summary, checker.check(summary.text)):
        case = cases.get((own[0].start, own[0].end)) if own else None
        if summary.source != "management" or (case and is_in_a_table(case)):
            yield Sample(summary.company, summary.source, kind, False, case, all(one.supported for one in own))
            true += [one for one in own if not kind and one.supported]
    for kind, case in made_mistakes(summary, checker, true, cases):
        yield Sample(summary.company, summary.source, kind, True, case)


def is_in_a_table(case):
    """Whether a table has the number, and not by chance: much of what management says has no other evidence."""
    rows = (one for one in case.findings if one.match == "rounded" and one.evidence.fact)
    return any(one.partners or one.fit.score >= 0.5 or case.quantity.digits >= 5 for one in rows)


def cases_in(checker, text, at=None):
    """Yield the span and the case of each number that the weights judge, or only of the one at a place."""
    for statement in statements_of(
        text if at is None else text[: text.find("\n", at) % (len(text) + 1)], checker.reading
    ):
        wanted = [one for one in statement.numbers if at is None or one.start <= at < one.end]
        cases = checker.search.cases(statement) if wanted else []
        for one, case in zip(statement.numbers, cases, strict=False):
            if one in wanted and case and not case.copy:
                yield (one.start, one.end), case


def made_mistakes(summary, checker, numbers, before):
    """Yield the kind and the case of numbers that a mutation has made false. `before` has their cases as they were."""
    text, reading, generator = summary.text, checker.reading, random.Random(summary.text)
    spans = list(sentence_spans(text))
    mutations = MUTATIONS | {"swap": swap, "near item": near_item(reading.example.tables)}
    mutations |= {"part": part(sorted(reading.parts.names.values()))} | (
        {} if reading.calendar.quarterly else {"quarter": quarter}
    )
    mutations |= {
        same: neighbour(reading.example, same) for same in ("row", "column", "sentence", "page", "label", "change")
    }
    for kind, mutation in mutations.items():
        made = 0
        for number in generator.sample(numbers, len(numbers)):
            start, end = next(((a, b) for a, b in spans if a <= number.start < b), (number.start, number.end))
            if made == MUTATIONS_EACH[summary.source] or not (edit := mutation(text, number, start, end, generator)):
                continue
            (first, last, new), made = edit, made + 1
            at = number.start + (len(new) - (last - first)) * (last <= number.start)
            # Only the paragraphs just above bear on it, and reading all of a long text again would be slow.
            skipped = text.rfind("\n", 0, max(0, min(first, at) - 900)) + 1
            for _, case in cases_in(checker, text[skipped:first] + new + text[last:], at - skipped):
                # A change of words that are not this number's own has not made it false.
                if case.findings and _said(case) != _said(before.get((number.start, number.end))):
                    yield kind, case


def _said(case):
    claim = case and case.claim
    return claim and (
        case.quantity.value,
        claim.name,
        claim.years_back,
        claim.months,
        claim.direction,
        claim.polarity,
        claim.total,
    )
