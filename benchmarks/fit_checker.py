"""Fits the checker's weights, and reports how they do on companies that each fold left out.

python benchmarks/fit_checker.py DATA --dataset findsum --version N

It learns from the dev labels; from our own notes and management's sections of training filings, taken as true; and
from mistakes that are put into all of these by rule.
"""

import argparse
import random
import re
import zlib
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from checking import sentence_spans, split_paths, texts
from claims import table
from claims_data import Labelled, chat_summaries, outcomes, real_summaries
from mutations import MUTATIONS, neighbour, quarter, swap
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

import findsum
from findsum.checking.checker import Checker
from findsum.checking.features import features_of
from findsum.checking.sentences import statements_of
from findsum.checking.weights import PATH, Weights, matrix
from findsum.dataset.example import make_example
from findsum.records import SECTIONS

HIDDEN, SEEDS, FOLDS, STEPS = 8, 4, 5, 150
UNIT_SIGNS = np.resize([1, -1], HIDDEN)
PENALTY = 4.0
NOISE = {True: 0.06, False: 0.01}
# The labels are too few to teach everything. A feature that matches one of these can only count against a claim, or
# only for it, and by at least so much.
LEAST = {
    r"an earlier year's event": -6.0,
    r"short number, no word shared": -3.5,
    r"(direction|sign) no|contradicts itself|year no, named by claim/.*|short number, .*": -2.0,
    r"(direction|sign) denied elsewhere|retold with .*": -2.5,
    r"concept no|the same item disagrees|another length, named by claim|a later year, .*": -1.5,
    r"(measure|year|base|qualifier) no|standard rival|part, for the total|no word shared": -0.7,
    r"rival row fits better|rival of the whole, for the total|match (cut off|round)|.* denied elsewhere": -1.0,
    r"numbers beside it are absent": -1.5,
    r"(part|part elsewhere|rival .*), for the company": -0.5,
    r"part.*|.* no in a peer|duration on one side|negative cell, .*|another concept's.*": -0.001,
    r"the whole's figure|the scale is unknown|words (in both|shared).*|.* yes in a peer": 0.001,
    r".* no(, .*)?|rival .*|.*(unsaid|unconfirmed|absent|disagrees|unnamed|nowhere near)": -0.001,
    r"fit": 1.5,
    r".* yes|said|named|close fit|context shared|same (noun|digits)|.* beside it|repeated|standard"
    r"|match rounded": 0.001,
}
WRONG_BELOW = -2.0
# What one example counts for. A true number weighs more, since a false alarm costs more than a miss.
WORTH = {"true": 4.0, "false": 3.0, "own": 4.0, "made": 0.5, "own, made": 1.5}
MUTATIONS_EACH = {"chat": 2, "own": 2, "real": 1}


class Sample(NamedTuple):
    company: str
    findings: list[dict[str, float]]
    true: bool
    group: str


def findings_in(checker, text, start=0, end=None):
    """The features of the findings for each number between two places, by its span."""
    search, end = checker.search, len(text) if end is None else end
    for statement in statements_of(text[: text.find("\n", end) % (len(text) + 1)], checker.reading):
        if any(one.start < end and one.end > start for one in statement.numbers):
            cases = search.cases(statement)
            for one, case in zip(statement.numbers, cases, strict=True) if not any(c and c.copy for c in cases) else ():
                if case and one.start < end and one.end > start:
                    yield (one.start, one.end), features_of(case, search.calendar)


def made_mistakes(checker, text, numbers, before, mutations, each, generator):
    """The findings for numbers that a mutation has made false. `before` has their findings as they were."""
    spans = list(sentence_spans(text))
    for mutation in mutations:
        edits = []
        for number in generator.sample(numbers, len(numbers)):
            start, end = next(((a, b) for a, b in spans if a <= number.start < b), (number.start, number.end))
            if len(edits) < each and (edit := mutation(text, number, start, end, generator)):
                edits.append((number, *edit))
        for number, first, last, new in edits:
            at = number.start + (len(new) - (last - first)) * (last <= number.start)
            # Only the paragraphs just above bear on it, and reading all of a long text again would be slow.
            skipped = text.rfind("\n", 0, max(0, min(first, at) - 1200)) + 1
            changed = text[skipped:first] + new + text[last:]
            for _, found in findings_in(checker, changed, at - skipped, at - skipped + 1):
                # A change of words that are not this number's own has not made it false.
                yield from [found] if found != before.get((number.start, number.end)) else []


def samples_of(summary, checker, filing, generator):
    found, numbers = dict(findings_in(checker, summary.text)), checker.check(summary.text)
    is_own, true = summary.source == "own", []
    for _, kind, own in outcomes(summary, numbers):
        for one in own:
            group = "own" if is_own else "false" if kind else "true"
            if (one.start, one.end) in found:
                yield Sample(summary.company, found[one.start, one.end], not kind, group)
            true += [one] if not kind and one.supported else []
    swaps = [neighbour(filing, same) for same in ("row", "column", "sentence", "label", "change")]
    mutations = [*MUTATIONS.values(), *([] if checker.search.calendar.quarterly else [quarter]), swap, *swaps]
    each = MUTATIONS_EACH.get(summary.source, MUTATIONS_EACH["real"])
    for findings in made_mistakes(checker, summary.text, true, found, mutations, each, generator):
        yield Sample(summary.company, findings, False, "own, made" if is_own else "made")


def labelled_samples(summaries, generator):
    """Each summary with its checker, and the samples of all."""
    checkers, samples = [], []
    for path, own in groupby(sorted(summaries, key=lambda one: one.path), lambda one: one.path):
        filing = findsum.read_filing(path)
        checker = Checker(make_example(filing, "roo", None))
        for summary in own:
            checkers.append((summary, checker))
            samples += samples_of(summary, checker, filing, generator)
    return checkers, samples


def own_samples(paths, generator):
    summarizer = findsum.load_summarizer()
    for index, path in enumerate(paths):
        filing, section = findsum.read_filing(path), SECTIONS[index % 2]
        if filing.sections[section]:
            checkers = {hide: Checker(make_example(filing, section, hide)) for hide in (None, section)}
            for name, text, hide in texts(filing, section, summarizer):
                summary = Labelled("own", path, (filing.cik or "").lstrip("0"), text[:6000], {}, rest_true=True)
                samples = samples_of(summary, checkers[hide], filing, generator)
                # With its own section hidden, much of what management says has no evidence.
                yield from (one for one in samples if name != "management, hidden" or not one.true)


def at_least(weight):
    return (weight, None) if weight > 0 else (None, weight) if weight < 0 else (None, None)


def bounds_of(feature):
    """For its linear weight, and for each hidden unit's, so that the score can move only one way with it."""
    least = next((weight for pattern, weight in LEAST.items() if re.fullmatch(pattern, feature)), 0)
    return [at_least(least), *map(at_least, np.sign(least) * UNIT_SIGNS / 1e6)]


def fitted(samples, version=""):
    """The mean of several fits, which is steadier than one."""
    samples = [one for one in samples if one.findings]
    rows = [features for one in samples for features in one.findings]
    columns = {name: at for at, name in enumerate(sorted({name for features in rows for name in features}))}
    inputs = csr_array(matrix(rows, columns).astype(np.float32))
    fits = [fitted_once(samples, inputs, columns, seed) for seed in range(SEEDS)]
    first = np.hstack([np.mean([one.first[:, :1] for one in fits], axis=0), *(one.first[:, 1:] for one in fits)])
    second = np.concatenate([one.second for one in fits]) / SEEDS
    alive = np.abs(second) * np.abs(first[:, 1:]).max(axis=0) > 1e-3
    return Weights(version, fits[0].columns, first[:, np.r_[True, alive]], second[alive], WRONG_BELOW)


def fitted_once(samples, inputs, columns, seed):
    """Each claim is as likely to be true as its best finding makes it."""
    sizes = np.array([len(one.findings) for one in samples])
    starts, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(samples)), sizes)
    true, worth = np.array([one.true for one in samples]), np.array([WORTH[one.group] for one in samples])
    noise = np.where(true, NOISE[True], NOISE[False])
    shape = (len(columns) + 1, HIDDEN + 1)

    def loss(flat):
        first, second = flat[:-HIDDEN].reshape(shape), flat[-HIDDEN:]
        sums = inputs @ first.astype(np.float32)
        scores = sums[:, 0] + np.maximum(sums[:, 1:], 0) @ second
        best = np.maximum.reduceat(scores, starts)
        chosen = np.flatnonzero(scores == best[owner])
        chosen = chosen[np.unique(owner[chosen], return_index=True)[1]]
        # Some true numbers have no evidence, and some mistakes leave no trace. Neither should bend the weights.
        sure = expit(np.where(true, best, -best))
        likelihood = noise + (1 - noise) * sure
        errors = worth * np.where(true, -1, 1) * (1 - noise) * sure * (1 - sure) / likelihood
        hidden = sums[chosen, 1:]
        back = errors[:, None] * np.c_[np.ones(len(samples)), (hidden > 0) * second]
        gradient = np.r_[(inputs[chosen].T @ back.astype(np.float32)).ravel(), errors @ np.maximum(hidden, 0)]
        penalty = np.r_[np.tile(np.r_[1, np.full(HIDDEN, 4)], shape[0]), np.full(HIDDEN, 4)] * PENALTY
        value = -worth @ np.log(likelihood) + penalty @ flat**2 / 2
        return value, gradient + penalty * flat

    start = np.random.default_rng(seed).normal(0, 0.1, shape[0] * shape[1] + HIDDEN)
    start[-HIDDEN:] = 0.5 * UNIT_SIGNS
    bounds = [limits for name in (*columns, "bias") for limits in bounds_of(name)] + list(
        map(at_least, UNIT_SIGNS / 1000)
    )
    flat = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": STEPS}).x
    return Weights("", columns, flat[:-HIDDEN].reshape(shape), flat[-HIDDEN:], WRONG_BELOW)


def fold_of(company):
    return zlib.crc32(company.encode()) % FOLDS


def cross_validated(checkers, samples):
    for fold in range(FOLDS):
        weights = fitted([one for one in samples if fold_of(one.company) != fold])
        for summary, checker in checkers:
            if fold_of(summary.company) == fold:
                checker.weights = weights
                yield summary, checker.check(summary.text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has the folders llm-summaries, edgar and edgar-10q")
    parser.add_argument("--dataset", type=Path, default=Path("findsum"))
    parser.add_argument("--filings", type=int, default=16, help="of the training split")
    parser.add_argument("--version", required=True, help="goes into the signature of scores")
    parser.add_argument("--show", action="store_true", help="print each false alarm and each miss")
    options = parser.parse_args()
    generator = random.Random(0)
    summaries = [*real_summaries(options.data, "dev"), *chat_summaries(options.data, "dev")]
    checkers, samples = labelled_samples(summaries, generator)
    paths = split_paths(options.data / "edgar/filings", options.dataset, "train", options.filings, 0)
    samples += own_samples(paths, generator)
    PATH.write_text(fitted(samples, options.version).as_json(), "utf-8")
    print(table(cross_validated(checkers, samples), options.show))


if __name__ == "__main__":
    main()
