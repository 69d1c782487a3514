"""Whether a summary is about another company than the filing's."""

from findsum.language.rules import Rules
from findsum.language.sentences import tokens
from findsum.records import Filing

_LEGAL_FORM = r"Inc|Incorporated|Corp|Corporation|Co|Company|Ltd|Limited|LLC|L\.P|PLC|plc|Holdings|Group|Bancorp"
RULES = Rules(__file__, legal_form=_LEGAL_FORM)

_NO_NAME = frozenset(tokens(f"{_LEGAL_FORM} the of made up a this our its in for summary key here it fiscal"))
# Capitalised words that open a sentence or a title, and name no company.
_COMMON = frozenset(
    tokens(
        "annual quarterly report results highlights overview financial year full last next management md analysis"
        " review"
        " takeaways recap snapshot notes earnings performance revenue sales summary summarizing brief update points"
        " today what"
        " that there let who during since through outlook versus vs compared unlike metric q1 q2 q3 q4 fy ytd"
    )
)
_OPENING = 400  # Characters.


def other_company(summary: str, filing: Filing) -> str | None:
    """The company that the summary opens with, if it never names the filing's own."""
    own = [word for word in tokens(filing.company or "") if word not in _NO_NAME]
    if not own or own[0] in tokens(summary):
        return None
    for match in RULES.named.finditer(summary[:_OPENING]):
        name = match["formal"] or match["plain"]
        words = [word for word in tokens(name) if word not in _NO_NAME and word not in _COMMON]
        if words and not set(words) & set(own) and not _is_at_home(words, filing):
            return match[0].strip() if match["formal"] else name
    return None


def _is_at_home(words: list[str], filing: Filing) -> bool:
    """Whether the filing has the name too: as a brand, a segment or a subsidiary, or as plain words."""
    texts = (
        *(one.text for one in filing.segments),
        *{cell.row_name for table in filing.tables for cell in table.cells},
    )
    return set(words) <= set(tokens(" ".join(texts)))
