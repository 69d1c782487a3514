"""The page as a file. Its policy lets only its own script and style run, and lets it fetch nothing."""

import base64
import hashlib
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from findsum.dataset.inputs import PAGE_MARK
from findsum.records import Filing
from findsum.storage.edits import SEAL, write_sealed
from findsum.storage.files import require_ours

if TYPE_CHECKING:
    from findsum.report.contents import Contents, Page
    from findsum.report.layout import Part


def check_report_path(path: Path) -> None:
    """Call before the work, so that a bad name costs nothing."""
    require_ours(path, PAGE_MARK.encode())


def write_report(path: Path, title: str, parts: "Sequence[Part]", filing: Filing) -> None:
    """Writes the page of one checked text."""
    from findsum.report.contents import Contents

    contents = Contents([title])
    contents.add_checked(title, filing, parts)
    write_page(path, contents)


def write_page(path: Path, contents: "Contents") -> None:
    check_report_path(path)
    write_sealed(path, _document(contents.html()).encode(errors="replace"))


def _document(page: "Page") -> str:
    title, body, exhibits, filings = page
    style, script = ((files(__package__) / name).read_text("utf-8") for name in ("report.css", "report.js"))
    style += _running_head("", title)
    style += "".join(f"#{name} {{ page: {name}; }} {_running_head(name, own)}" for name, own in filings.items())
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
{PAGE_MARK}
<meta name="seal" content="{SEAL}">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{style}</style>
<main>
<h1>{escape(title)}</h1>
{body}
<footer>Made by findsum. Only numbers are checked, not the words around them.</footer>
</main>
<aside aria-label="Source"><div id="shown" tabindex="-1" aria-live="polite">
<p class="hint">Click a number or a bar to see its source.</p>
<p class="hint">By keyboard: Tab goes to the next number, Enter into its source, and Escape back.</p></div>
<button id="back" type="button" aria-label="Back to the text">×</button></aside>
{exhibits}
<script>{script}</script>
</html>
"""


def _running_head(page_name: str, title: str) -> str:
    """Return the style that prints a title at the top of each sheet. All but letters is escaped, to stay text."""
    text = "".join(one if one.isascii() and one.isalnum() else f"\\{ord(one):x} " for one in title)
    return f'@page {page_name} {{ @top-left {{ content: "{text}"; }} }}\n'


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
