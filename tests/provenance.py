"""Works out a summary's numbers again from their sources, apart from the code that wrote them."""

import re
from string import ascii_lowercase

_SCALES = {"million": 1e6, "billion": 1e9}


def assert_grounded(summary, filing):
    cells = {(table.id, cell.row, cell.column): cell for table in filing.tables for cell in table.cells}
    segments = {segment.id: segment.text for segment in filing.segments}
    text, uncited = summary.text, list(summary.text)
    for number in summary.numbers:
        assert text[number.start : number.end] == number.text
        uncited[number.start : number.end] = " " * len(number.text)
        digits = re.search(r"[\d,]*\.?\d+", number.text)[0]
        if number.sources[0].segment:
            assert digits in segments[number.sources[0].segment], number
            continue
        values = dict(
            zip(ascii_lowercase, (cells[one.table, one.row, one.column].value for one in number.sources), strict=False)
        )
        exact = eval(re.sub(r"\|(.*?)\|", r"abs(\1)", number.formula or "a"), {}, values)
        scale = _SCALES.get(number.text.split()[-1], 1)
        if re.fullmatch(r"[\d,.]+", number.text) and not re.search(r"per share", _line(text, number).split("  ")[0]):
            scale = _table_scale(text, number)
        step = 1000 if digits.endswith(",000") and scale == 1 else scale / 10 ** len(digits.partition(".")[2])
        assert abs(abs(exact) - float(digits.replace(",", "")) * scale) <= step * 0.5001, number
    assert not re.search(r"\$ ?\d|\d ?%", "".join(uncited)), "".join(uncited)


def _line(text, number):
    return text[text.rfind("\n", 0, number.start) + 1 : number.end]


def _table_scale(text, number):
    """The unit in the first cell of the table that holds the number; 1 in a paragraph."""
    unit = re.match(
        r"(?:(?:Key figures|Cash and debt)\n)?\S+ (thousand|million)s\b.*  ", text[: number.start].rpartition("\n\n")[2]
    )
    return {"thousand": 1e3, "million": 1e6}[unit[1]] if unit else 1
