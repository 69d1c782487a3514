"""Made-up UK annual reports, with gold summaries in the layout of the FNS shared task."""

import random
import textwrap

_CHAIRMAN = (
    "I am pleased to report another year of good progress for {name}.",
    "Revenue for the year rose by {n} per cent, and profit before tax was £{n}.{d} million.",
    "The Board is recommending a final dividend of {d}.{d} pence per share.",
    "On behalf of the Board I would like to thank all our staff for their hard work during the year.",
    "Trading in the new financial year has started well, and we look to the future with confidence.",
    "The Group continued to invest in its {product} business, where demand remained strong.",
    "Our balance sheet is sound, and we ended the year with net cash of £{n} million.",
)
_EXECUTIVE = (
    "Our strategy is to grow our share of the market for {product} in each of our regions.",
    "During the year we opened {n} depots and signed contracts with {n} new customers.",
    "Operating margins in the northern division improved to {n} per cent.",
    "We expect the new production line to deliver further savings in the second half.",
)
_NOTICES = (
    "Registered office and advisers are listed on page {n}.",
    "Note {n} Deferred taxation {n} {n} Called up share capital {n} {n}.",
    "Resolution {d} is to reappoint the auditors under section {n} of the Act.",
)


def sections(seed):
    """By title, in the report's order."""
    chance = random.Random(seed)
    product = chance.choice(("teapots", "umbrellas", "bicycles", "marmalade"))
    name = f"Made-Up {product.title()} plc"

    def prose(title, patterns, count):
        def filled(pattern):
            return pattern.format(name=name, product=product, n=chance.randint(11, 99), d=chance.randint(1, 9))

        return f"{title}\n{textwrap.fill(' '.join(map(filled, chance.choices(patterns, k=count))), 80)}"

    highlights = "".join(f"\n• {line} up {chance.randint(2, 30)}%" for line in ("Revenue", "Profit", "Dividend") * 4)
    return {
        "contents": prose(f"{name} (a made-up company)\nAnnual Report\nContents", _NOTICES, chance.randint(5, 40)),
        "highlights": f"Highlights{highlights}",
        "chairman": prose("Chairman’s statement", _CHAIRMAN, chance.randint(18, 26)),
        "executive": prose("Chief Executive’s review", _EXECUTIVE, chance.randint(20, 30)),
        "notes": prose("Notice of meeting", _NOTICES, 120),
    }


def write_fns(folder, training, validation):
    for split, seeds in {"training": range(training), "validation": range(1000, 1000 + validation)}.items():
        reports, golds = folder / split / "annual_reports", folder / split / "gold_summaries"
        reports.mkdir(parents=True)
        golds.mkdir()
        for seed in seeds:
            parts = sections(seed)
            (reports / f"{seed}.txt").write_text(" ".join(parts.values()), encoding="utf-8")
            for number, title in enumerate(("executive", "highlights", "chairman"), 1):
                (golds / f"{seed}_{number}.txt").write_text(parts[title], encoding="utf-8")
    return folder
