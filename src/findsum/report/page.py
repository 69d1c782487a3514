"""The whole page. Its policy lets only its own script and style run, and lets it fetch nothing."""

import base64
import hashlib
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from pathlib import Path

from findsum.checking.numbers import verdict
from findsum.files import require_ours, write_atomically
from findsum.records import Filing
from findsum.report.bars import charts
from findsum.report.evidence import Evidence
from findsum.report.layout import MARKS, Part, render

_MARK = '<meta name="generator" content="findsum">'
_MEANINGS = {"found": "in the filing", "derived": "worked out from its cells", "unsupported": "not supported by it"}


def check_report_path(path: Path) -> None:
    """Call before the work, so that a bad name costs nothing."""
    require_ours(path, _MARK.encode())


def write_report(path: Path, title: str, parts: Sequence[Part], filing: Filing) -> None:
    check_report_path(path)
    write_atomically(path, _page(title, parts, filing).encode(errors="replace"))


def _page(title: str, parts: Sequence[Part], filing: Filing) -> str:
    evidence = Evidence(filing)
    numbers = [(number, text.text) for part in parts for text in part.texts for number in text.numbers]
    notes = "\n".join(evidence.note(index, *one) for index, one in enumerate(numbers, 1))
    legend = " ".join(
        f'<span class="status {name}">{MARKS[name]} {meaning}</span>' for name, meaning in _MEANINGS.items()
    )
    style, script = ((files(__package__) / name).read_text("utf-8") for name in ("report.css", "report.js"))
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
{_MARK}
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{style}</style>
<main>
<h1>{escape(title)}</h1>
<p class="verdict">{verdict([number for number, _ in numbers])}</p>
<p class="legend">{legend}</p>
<div class="charts">{charts(filing)}</div>
<article>{render(parts)}</article>
<section id="sources"><h2>Sources</h2><ol>{notes}</ol></section>
<footer>Made by findsum. Only numbers are checked, not the words around them.</footer>
</main>
<aside aria-label="Source"><button type="button" aria-label="Close the source">×</button>
<div id="shown" aria-live="polite"><p>Click a number, or reach it with the Tab key, to see its source.</p></div></aside>
{evidence.tables()}
<script>{script}</script>
</html>
"""


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
