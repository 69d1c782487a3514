"""Form, company, CIK, fiscal year and accession: from EDGAR's header, inline XBRL, or the cover page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import chain, pairwise, takewhile

from findsum.filings.source import Source
from findsum.filings.xbrl import Xbrl
from findsum.periods.dates import MONTH, date_in
from findsum.records import is_quarterly

_COVER_FORM = re.compile(r"(?i)\bform\s*(10\s*[-–—‑]?\s*[KQ](?:405|SB|T)?|8-K|20-F|40-F|6-K|11-K|S-\d+)\b(\s*/\s*A\b)?")
_NAME_LABEL = re.compile(
    r"(?i)\(? ?(?:exact )?names? of (?:the )?(?:each )?(?:registrant|small business|issuer|company)"
)
_DATE = rf"{MONTH}\.? ?\d\d? ?,? ?\d{{4}}|\d\d? {MONTH},? \d{{4}}|\d\d?/\d\d?/\d{{4}}"
_ENDED = r"(?:year|period|quarter|months|weeks) end(?:ed|ing)(?: on)? ?:?"
_PERIOD_END = re.compile(
    rf"(?i)(?:{_ENDED}|transition period from:? ?(?P<start>{_DATE}),? (?:to|through)) ?(?P<end>{_DATE})"
)
# A cover in columns puts the other column's words between the label and its date, or the date over its label.
_PERIOD_END_APART = re.compile(rf"(?i){_ENDED}(?:(?!as of).){{1,100}}?\b({_DATE})|({_DATE}).{{0,100}}?{_ENDED}")
_LEGAL_FORM = (
    r"(?i:inc\b\.?|incorporated\b(?! (?:by|in|under))|corp(?:oration)?\b\.?|company\b|co\b\.|ltd\b\.?|limited\b"
    r"|l\.?l\.?c\b\.?|l\.?p\b\.?|plc\b|n\.v\.|s\.a\.)"
)
_NAME_WORD = r"(?:[A-Z]|\d+[A-Za-z])[\w&.’'/!-]*,? "
_LEGAL_NAME = re.compile(
    rf"\b{_NAME_WORD}(?:{_NAME_WORD}|(?:[&+]|and|of|de|du|the) ){{0,8}}?{_LEGAL_FORM}"
    rf"(?:,? (?:& )?{_LEGAL_FORM})*(?: (?:of|OF)(?: [A-Z]\w+){{1,3}}$)?"
)
_BARE_NAME = re.compile(r"[A-Z][A-Za-z.,’'-]*(?: (?:[A-Z][A-Za-z.,’'-]*|&|and|of))+")
_FILE_NUMBER = re.compile(r"(?i)commission file")
_SECURITIES = re.compile(r"(?i)securities registered|title of (?:each )?class")
_EXCHANGE = re.compile(r"(?i)exchange|market,? (?:llc|inc)|nasdaq|nyse")
_SPONSOR = re.compile(r"(?i)(?:sponsored|managed) by |c/o ")
_NOT_A_NAME = re.compile(
    r"(?i)commission|file n|transition|^an? \w+(?: \w+)? corporation$|^[\W\d]*$|\bend(?:ed|ing)\b|\bform 10|^or$"
    r"|pursuant to|exchange act"
)
# What stands between a name and its label: a picture's stand-in, a rule, a web address, a remark.
_BESIDE_A_NAME = re.compile(
    r"(?i)\[[^]]*\]|<[^>]*>|\{[^}]*\}|^\(.*|[-_=*~─—–]{3,}|\S+\.(?:jpe?g|gif|png|bmp|svg)\b|(?:https?://|www\.)\S+"
    r"|,? ?(?:\band|&) (?:its )?(?:[\w-]+ ){0,2}(?:subsidiar(?:y|ies)|affiliates)(?: companies)?\b"
    r"|^(?:(?:company|corporate|our|insert) )?(?:logo|graphic|image|picture)(?: (?:omitted|(?:appears |goes )?here))?$"
    r"|^(?:formerly|d/?b/?a|f/?k/?a|debtors?[- ]in)\b.*|^table of contents$"
)
_NAME_REACH = 6
_LONGEST_LINE = 500


@dataclass(frozen=True, slots=True)
class Identity:
    form: str | None
    company: str | None
    cik: str | None
    fiscal_year: int | None
    period_end: str | None
    accession: str | None
    period_start: str | None


def identify(source: Source, xbrl: Xbrl, cover: list[str], balance_dates: Iterable[str] = ()) -> Identity:
    """The report's identity. `balance_dates` head its first tables, and tell a quarter's fiscal year."""

    def header(name: str) -> str | None:
        match = re.search(rf"(?<![A-Z] ){name}:[ \t]*(\S[^\r\n]*)", source.header)
        return match[1].strip() if match else None

    page = " ".join(cover)
    cik = header("CENTRAL INDEX KEY") or xbrl.cover.get("EntityCentralIndexKey") or ""
    printed_start, printed_end = _cover_period(page)
    period_end = xbrl.period.end or printed_end
    if not period_end and (stamp := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", header("CONFORMED PERIOD OF REPORT") or "")):
        period_end = "-".join(stamp.groups())
    form = source.form or xbrl.cover.get("DocumentType") or _cover_form(page)
    tagged_year = xbrl.cover.get("DocumentFiscalYearFocus", "")
    if form and is_quarterly(form) and period_end and len(period_end) == 10:
        year_end = _year_end_after(period_end, xbrl.period.start, header("FISCAL YEAR END"), balance_dates)
        fiscal_year = _quarters_fiscal_year(tagged_year, period_end, year_end)
    else:
        fiscal_year = _fiscal_year(tagged_year, period_end)
    return Identity(
        form=form,
        company=xbrl.cover.get("EntityRegistrantName") or _cover_name(cover) or header("COMPANY CONFORMED NAME"),
        cik=cik.zfill(10) if re.fullmatch(r"[0-9]{1,10}", cik) and int(cik) else None,
        fiscal_year=fiscal_year,
        period_end=period_end,
        accession=header("ACCESSION NUMBER"),
        period_start=xbrl.period.start or printed_start,
    )


def _cover_period(page: str) -> tuple[str | None, str | None]:
    """The first and last day of the period that the cover names. Only a transition report names the first."""
    page = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", page)
    beside, apart = _PERIOD_END.search(page), _PERIOD_END_APART.search(page, 0, 1500)
    if apart and not (beside and beside.start() <= apart.end()):
        return None, date_in(apart[1] or apart[2])
    return (date_in(beside["start"] or ""), date_in(beside["end"])) if beside else (None, None)


def _cover_form(page: str) -> str | None:
    match = _COVER_FORM.search(page, 0, 5000)
    return re.sub(r"^10\W*", "10-", match[1].upper()) + ("/A" if match[2] else "") if match else None


def _cover_name(cover: list[str]) -> str | None:
    """The line above "(Exact name of registrant...)"; where a table holds that, the first name with a legal form."""
    for index, line in enumerate(cover):
        if label := _NAME_LABEL.search(line):
            if name := _name_above([*cover[max(0, index - _NAME_REACH) : index], line[: label.start()]]):
                return name
            break
    top = list(takewhile(lambda line: not _SECURITIES.match(line), cover[:40]))
    top += (line for line in cover[len(top) : 40] if not _EXCHANGE.search(line))
    lines = (line for line in top if len(line) < 200 and "reference" not in line.lower())
    names = (match[0] for line in lines if (match := _LEGAL_NAME.search(line)))
    under = (name for line, name in pairwise(top) if _FILE_NUMBER.search(line) and _is_bare_name(name))
    return next((name for name in chain(names, under) if not _NOT_A_NAME.search(name)), None)


def _name_above(lines: list[str]) -> str | None:
    """The last of the lines that holds words of a name. A name that wraps, or a motto, sends it to the one before."""
    own = takewhile(lambda line: not _SPONSOR.match(line), lines)  # Many trusts share one sponsor.
    texts = [text for line in own if (text := _BESIDE_A_NAME.sub("", line[-_LONGEST_LINE:]).strip("_-– "))]
    before, name = ("", "", *texts)[-2:]
    is_name_before = len(before) < 100 and not _NOT_A_NAME.search(before)
    if is_name_before and re.fullmatch(rf"(?:(?:&|and) )?{_LEGAL_FORM}(?:,? {_LEGAL_FORM})*", name):
        return f"{before} {name}"
    if is_name_before and _LEGAL_NAME.fullmatch(before) and not re.search(rf"\b{_LEGAL_FORM}", name):
        return before
    return name if len(name) < 100 and not _NOT_A_NAME.search(name) else None


def _is_bare_name(line: str) -> bool:
    """Whether a line could be a name with no legal form, such as "Smith & Sons"."""
    return len(line) < 60 and _BARE_NAME.fullmatch(line) is not None


def _year_end_after(period_end: str, start: str | None, stated: str | None, balance_dates: Iterable[str]) -> str | None:
    """About when the fiscal year that holds a quarter ends, if the filing tells.

    A 10-Q's balance sheet compares the quarter's end with the last year's end, one to three quarters before it.
    """
    end = _day(period_end)
    if end is None:
        return None
    stated_ends = [f"{end.year - back}-{stated[:2]}-{stated[2:]}" for back in (0, 1)] if stated else []
    earlier = (day for text in chain([start or ""], balance_dates, stated_ends) if (day := _day(text)))
    last = next((day for day in earlier if 70 <= (end - day).days <= 300), None)
    return (last + timedelta(364)).isoformat() if last else None


def _day(text: str) -> date | None:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        return None
    return day if 1900 < day.year < 2200 else None


def _quarters_fiscal_year(tagged: str, period_end: str, year_end: str | None) -> int | None:
    """The fiscal year that a quarter belongs to, named as its 10-K will name it."""
    if year_end:
        return _fiscal_year(tagged, year_end)
    near = [str(int(period_end[:4]) + step) for step in (-1, 0, 1)]
    return int(tagged) if tagged in near else _fiscal_year("", period_end)


def _fiscal_year(tagged: str, period_end: str | None) -> int | None:
    """Filers leave last year's tag in place now and then, so the tag counts only where the period bears it out."""
    if not period_end:
        return int(tagged) if re.fullmatch(r"[0-9]{4}", tagged) else None
    year, day = int(period_end[:4]), period_end[5:]
    if tagged == str(year) or (tagged == str(year - 1) and day and day < "07"):
        return int(tagged)
    return year - 1 if day and day <= "01-10" else year
