"""Fit the weights that choose MD&A's two sections, and estimate their accuracy by cross-validation.

    python benchmarks/sections.py FOLDER... [--write]

The folders hold the filings that `labels/sections-*.jsonl` name.

A label gives phrases that are inside and outside a section, as words or as digests. Several spans may agree with it, so
the fit raises their total probability. The weak labels count for less, and are never scored.
"""

import argparse
import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha1
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from findsum.filings.outline.boundaries import Step, openers, opening, steps
from findsum.filings.outline.mda import Mda
from findsum.filings.outline.sections import DEFAULT, FILE, find_sections
from findsum.filings.parts import Paragraph
from findsum.filings.reader import read_outline
from findsum.records import SECTIONS

LABELS = Path(__file__).with_name("labels")
PROBE = 60
FOLDS = 5
WEAK = 0.2  # What a weak label counts for.
PENALTY = 0.2  # On each squared weight.
WORD_PENALTY = 3.0
LEAST_FILINGS = {"word": 8, "other": 2}  # A rarer feature gets no weight.


def squeeze(text):
    return re.sub(r"[^a-z0-9]", "", text.lower())


def digest(letters):
    return "#" + sha1(letters[:PROBE].encode()).hexdigest()[:12]


@dataclass
class Report:
    company: str
    source: str
    mda: Mda
    labels: dict
    weight: float

    @cached_property
    def places(self):
        """The blocks of MD&A that hold each probe."""
        probes = {probe for label in self.labels.values() if label for probe in label["inside"] + label["outside"]}
        found = {probe: [] for probe in probes}
        words = {probe: squeeze(probe)[:PROBE] for probe in probes if not probe.startswith("#")}
        for index in self.mda.span:
            block = self.mda.blocks[index]
            letters = squeeze(block.text) if isinstance(block, Paragraph) else ""
            held = {probe for probe, start in words.items() if start in letters}
            if len(words) < len(probes):
                held |= probes & {digest(letters[at : at + PROBE]) for at in range(len(letters) - PROBE + 1)}
            for probe in held:
                found[probe].append(index)
        return found

    def agrees(self, name, span):
        if name not in self.labels:
            return False
        label = self.labels[name]
        if not label or not span:
            return not label and not span
        inside, outside = (
            [any(index in span for index in self.places[probe]) for probe in label[side]]
            for side in ("inside", "outside")
        )
        return all(inside) and not any(outside)


def read_labels(kind):
    """Yield the name of each label's file, its company and the label."""
    for path in sorted(LABELS.glob(f"sections-*-{kind}.jsonl")):
        for entry in map(json.loads, path.read_text().splitlines()):
            yield path.name, entry["file"].split("/")[1], entry


def read_reports(folders):
    """Yield the labelled reports, less those of the test companies."""
    left_out = {company for _, company, _ in read_labels("test")}
    for kind, weight in (("dev", 1), ("weak", WEAK)):
        for source, company, entry in (label for label in read_labels(kind) if label[1] not in left_out):
            path = next(filter(Path.is_file, (folder / entry["file"] for folder in folders)), None)
            if path is None:
                raise SystemExit(f"{entry['file']} is in none of the folders")
            _, blocks, outline, _ = read_outline(path)
            mda = Mda(blocks, outline.headings, outline.mda or range(0))
            yield Report(company, source, mda, entry["sections"], weight)


def softmax(scores, groups):
    """Each score's log-probability within its group. Groups are numbered in order, without gaps."""
    firsts = np.flatnonzero(np.diff(groups, prepend=-1))
    shifted = scores - np.maximum.reduceat(scores, firsts)[groups]
    return shifted - np.log(np.add.reduceat(np.exp(shifted), firsts))[groups]


class Problem:
    """Every candidate start and span of one section in all reports. Each report's first stands for "no section"."""

    def __init__(self, reports, name):
        opened, owners, added, ending, spans, counts = [], [], [], [], [], Counter()
        for number, report in enumerate(reports):
            first_start, first_span = len(opened), len(spans)
            for features, ends in self._candidates(report.mda, name):
                for step, span in ends:
                    possible = not span or report.mda.paragraphs(span) > 0
                    spans.append((len(opened), possible, possible and report.agrees(name, span)))
                    added.append(step.added)
                    ending.append(step.ending)
                opened.append(features)
                owners.append(number)
            counts.update(set().union(*opened[first_start:], *added[first_span:], *ending[first_span:]))
        self.features = sorted(f for f, n in counts.items() if n >= LEAST_FILINGS["word" if "word:" in f else "other"])
        self.opened, self.added, self.ending = map(self._matrix, (opened, added, ending))
        self.start, self.possible, self.right = map(np.array, zip(*spans, strict=True))
        self.owner = np.array(owners)
        self.report = self.owner[self.start]

    @staticmethod
    def _candidates(mda, name):
        yield [], [(Step([], [], 0), None)]
        for at in openers(mda, name, titled=True):
            ends = [(step, range(mda.topics[at].blocks.start, step.stop)) for step in steps(mda, name, at)]
            if mda.paragraphs(ends[-1][1]):
                yield opening(mda, name, at), ends

    def _matrix(self, rows):
        column = {feature: at for at, feature in enumerate(self.features)}
        kept = [[column[feature] for feature in row if feature in column] for row in rows]
        columns = [at for row in kept for at in row]
        return csr_matrix((np.ones(len(columns)), columns, np.cumsum([0, *map(len, kept)])), (len(rows), len(column)))

    def fit(self, shares):
        """The weights, given what each report counts for. One that no candidate gets right teaches nothing."""
        shares = shares * (np.bincount(self.report, self.right) > 0)
        penalty = np.array([WORD_PENALTY if "word:" in feature else PENALTY for feature in self.features])
        first, after = (np.searchsorted(self.start, self.start, side=side) for side in ("left", "right"))

        def loss(weights):
            running = np.concatenate([[0], np.cumsum(self.added @ weights)])
            scores = running[1:] - running[first] + self.ending @ weights
            ends = softmax(np.where(self.possible, scores, -1e6), self.start)
            starts = softmax(self.opened @ weights, self.owner)
            agreeing = np.exp(ends + starts[self.start]) * self.right
            likelihoods = np.bincount(self.report, agreeing) + 1e-300
            wanted = agreeing * (shares / likelihoods)[self.report]
            wanted_starts = np.bincount(self.start, wanted)
            errors = np.exp(ends) * wanted_starts[self.start] - wanted
            before = np.concatenate([[0], np.cumsum(errors)])
            gradient = self.opened.T @ (np.exp(starts) * shares[self.owner] - wanted_starts)
            gradient += self.ending.T @ errors + self.added.T @ (before[after] - before[:-1])
            return penalty @ weights**2 - shares @ np.log(likelihoods), gradient + 2 * penalty * weights

        found = minimize(loss, np.zeros(len(penalty)), jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
        return {name: round(float(x), 2) for name, x in zip(self.features, found, strict=True) if abs(x) >= 0.02}


def cross_validate(reports, problems):
    """Yield each fully labelled report with its sections, as chosen by weights that never saw its company."""
    folds = np.array([int(sha1(report.company.encode()).hexdigest(), 16) % FOLDS for report in reports])
    shares = np.array([report.weight for report in reports])
    for fold in range(FOLDS):
        weights = {name: problem.fit(shares * (folds != fold)) for name, problem in problems.items()}
        for report, own in zip(reports, folds, strict=True):
            if own == fold and report.weight == 1:
                yield report, find_sections(report.mda, True, weights)


def print_accuracy(results):
    totals, right = Counter(), Counter()
    for report, found in results:
        for name in report.labels:
            choice = found.get(name)
            groups = (report.source, name, "close choices" if choice and choice.close_choice else "other choices")
            totals.update(groups)
            right.update(groups if report.agrees(name, choice and choice.span) else ())
    for group, total in sorted(totals.items()):
        print(f"{group}: {right[group]} of {total} ({right[group] / total:.1%})")


def write_weights(reports, problems):
    shares = np.array([report.weight for report in reports])
    weights = {name: problem.fit(shares) for name, problem in problems.items()}
    FILE.save(DEFAULT, {}, {"weights": weights})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--write", action="store_true", help="fit on all reports and replace the shipped weights")
    options = parser.parse_args()
    reports = list(read_reports(options.folders))
    problems = {name: Problem(reports, name) for name in SECTIONS}
    print_accuracy(cross_validate(reports, problems))
    if options.write:
        write_weights(reports, problems)


if __name__ == "__main__":
    main()
