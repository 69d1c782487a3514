"""An EDGAR of made-up companies that pages, throttles, blocks, stalls and cuts off."""

import gzip
import json
import math
import re
import time
from collections import defaultdict
from dataclasses import dataclass, field, replace

from loopback import Handler
from madeup import COMPANIES, filing

TICKERS = dict(zip(("KETL", "FERY", "SEED-B", "LANT", "NONE"), COMPANIES, strict=False))
# Newest first, as EDGAR lists them. The last two are on a second page.
FORMS = {2024: "10-K", 2023: "10-Q", 2022: "10-K/A", 2021: "10-K", 2001: "10-K405"}
STALL = 0.6
BLOCK = 600


@dataclass
class State:
    address: str = ""
    requests: list = field(default_factory=list)
    most_a_second: float = math.inf  # EDGAR's is 10. Most tests lift it, to be quick.
    blocked_until: float = 0  # Until then each request gets a 429 with no Retry-After, and extends the block.
    forms: dict = field(default_factory=FORMS.copy)
    faults: dict = field(default_factory=lambda: defaultdict(list))  # By a part of the path; each is used once.


def accession(company, year):
    return f"{company.cik}-{year % 100:02d}-000001"


def submission(company, year):
    text = filing(replace(company, house="legacy")).replace(company.accession, accession(company, year))
    if FORMS[year] == "10-K405":  # As old submissions are: with no wrapper.
        text = re.sub(r"</?SEC-DOCUMENT>.*\n?", "", text)
    return text.encode()


def _page(company, years, listed):
    forms = ["8-K" if company is TICKERS["NONE"] else listed[year] for year in years]
    return {
        "accessionNumber": [accession(company, year) for year in years],
        "form": forms,
        "primaryDocument": ["report.htm"] * len(years),
        "reportDate": [f"{year - 1}-12-31" for year in years],
        "filingDate": [f"{year}-03-01" for year in years],
    }


def _content(path, forms):
    if path == "/tickers":
        rows = [[int(company.cik), ticker] for ticker, company in TICKERS.items()]
        return json.dumps({"fields": ["cik", "ticker"], "data": rows}).encode()
    company = next((one for one in TICKERS.values() if one.cik in path), None)
    if company is None:
        return None
    if year := re.search(r"-(\d\d)-000001\.txt$", path):
        return submission(company, 2000 + int(year[1]))
    if path.endswith("-older.json"):
        return json.dumps(_page(company, list(FORMS)[3:], forms)).encode()
    older = {"name": f"CIK{company.cik}-older.json", "filingFrom": "2001-03-01", "filingTo": "2021-03-01"}
    listing = {"recent": _page(company, list(FORMS)[:3], forms), "files": [older]}
    return json.dumps({"filings": listing}).encode()


class Edgar(Handler):
    def answer(self):
        now, agent = time.monotonic(), self.headers["User-Agent"]
        self.state.requests.append((now, self.path, agent))
        fault = next(
            (faults.pop(0) for part, faults in self.state.faults.items() if part in self.path and faults), None
        )
        data = _content(self.path, self.state.forms)
        too_fast = sum(now - moment < 1 for moment, *_ in self.state.requests) > self.state.most_a_second
        if fault in (429, "blocked by 403") or too_fast or now < self.state.blocked_until:
            self.state.blocked_until = now + BLOCK
            page = b"<html><title>SEC.gov | Request Rate Threshold Exceeded</title></html>"
            self.send(403 if fault == "blocked by 403" else 429, page)
        elif "@" not in (agent or ""):
            self.send(403, b"<html><title>SEC.gov | Your Request Originates from an Undeclared Automated Tool</title>")
        elif isinstance(fault, tuple):
            self.send(fault[0], b"", {"Retry-After": fault[1]})
        elif isinstance(fault, int) or data is None:
            self.send(fault or 404, b"")
        elif fault in ("stall", "cut"):
            self.send(200, data[: len(data) // 2], {"Content-Length": len(data)})
            time.sleep(STALL * (fault == "stall"))
            self.close_connection = True
        elif fault == "silent":
            time.sleep(STALL)
            self.close_connection = True
        else:
            self.send_whole(data[: len(data) // 2] if fault == "short" else data)

    def send_whole(self, data):
        packed = "gzip" in self.headers.get("Accept-Encoding", "")
        self.send(200, gzip.compress(data, 1) if packed else data, {"Content-Encoding": "gzip"} if packed else None)
