"""The MCP server, through the SDK's own client."""

import asyncio
import os
import re
import shutil
import sys

import pytest
from mcp import Client, StdioServerParameters
from support import FERRIES, KETTLES, path_of, snapshot

import findsum
from findsum.cli.mcp_server import replies
from findsum.cli.mcp_server.folders import Folders
from findsum.cli.mcp_server.tools import make_server

FILE = "kettles/10-K.html"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "served" / "kettles").mkdir(parents=True)
    shutil.copy(path_of(KETTLES), tmp_path / "served" / FILE)
    return tmp_path / "served"


def ask(server, tool, arguments):
    async def call():
        async with Client(server) as client:
            return await client.call_tool(tool, arguments)

    result = asyncio.run(call())
    (part,) = result.content
    return result.is_error, part.text


@pytest.fixture
def reply(folder):
    def call(tool, **arguments):
        failed, text = ask(make_server(Folders([folder], None)), tool, arguments)
        assert not failed, text
        return text

    return call


@pytest.fixture
def error(folder):
    def call(tool, **arguments):
        failed, text = ask(make_server(Folders([folder], None)), tool, arguments)
        assert failed and "\n" not in text and len(text) < 1100
        return text

    return call


def test_it_serves_over_stdio_and_writes_nothing_in_its_folder(folder):
    async def session():
        command = StdioServerParameters(
            command=sys.executable, args=["-m", "findsum", "mcp", "."], cwd=folder, env=dict(os.environ)
        )
        async with Client(command) as client:
            tools = (await client.list_tools()).tools
            calls = (client.call_tool(tool, {"file": FILE}) for tool in ("facts", "summarize", "section"))
            return tools, await asyncio.gather(*calls)

    before = sorted(folder.rglob("*")), snapshot(folder)
    tools, results = asyncio.run(session())
    assert [tool.name for tool in tools] == ["filings", "facts", "summarize", "check", "section", "table"]
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
    assert all(not one.is_error and "819" in one.content[0].text for one in results)
    assert (sorted(folder.rglob("*")), snapshot(folder)) == before


def test_a_facts_source_leads_to_its_table(reply):
    line = next(line for line in reply("facts", file=FILE).splitlines() if line.startswith("Revenue (USD): "))
    value, table = re.search(r": (819,\d{3}),000 for 12 months to 2023-12-31 \[table (\d+)\]", line).groups()
    assert value in reply("table", file=FILE, number=int(table))


def test_the_note_is_the_commands_and_each_number_has_a_source(reply, folder):
    summary = findsum.load_summarizer().summarize(findsum.read_filing(folder / FILE), "roo")
    note, sources = reply("summarize", file=str(folder / FILE), section="roo").split("\nSources:\n")
    assert summary.text in note and all(number.text in sources for number in summary.numbers)
    segment, number = re.search(r"(?m)^\[(\w+\.\d+)\] ([^;\s]+)", sources).groups()
    assert number in reply("section", file=FILE, name=segment)


def test_check_gives_what_the_filing_has(reply):
    text = reply("check", summary="Revenue was $819.3 million. Net income was $92.7 million.", file=FILE)
    assert re.search(r"WRONG: \$92.7 million, .*the filing has \$73.1 million", text)
    assert re.search(r"Sources:\n\[.+\] \$819.3 million", text)


def test_a_sections_pages_hold_all_of_it(reply, error, folder, monkeypatch):
    monkeypatch.setattr(replies, "PAGE_CHARACTERS", 1000)
    count = int(re.search(r"Page 1 of (\d+)\. Ask for page 2", reply("section", file=FILE, name="Item 7"))[1])
    pages = [reply("section", file=FILE, page=page) for page in range(1, count + 1)]
    assert all(len(page) < 1200 for page in pages) and "Ask for" not in pages[-1]
    for section in findsum.read_filing(folder / FILE).sections.values():
        assert all(line in "".join(pages) for line in section.text.splitlines() if "table_token" not in line)
    assert f"the last is {count}" in error("section", file=FILE, page=count + 1)


def test_nothing_outside_the_folders_is_listed_or_read(reply, error, folder, tmp_path):
    (beside := tmp_path / "served-not").mkdir()
    outside = shutil.copy(path_of(FERRIES), beside / "10-K.txt")
    (folder / "link.txt").symlink_to(outside)
    (folder / "linked").symlink_to(beside)
    (folder / "loop").symlink_to("loop")
    assert reply("filings") == f"Files: 1\n\n{FILE}"
    os.mkfifo(folder / "pipe")
    for name in (outside, "../served-not/10-K.txt", "link.txt", "linked/10-K.txt", "loop/../link.txt", "pipe", "a\0"):
        assert "no such file inside" in error("facts", file=str(name))


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("facts", {"file": "KETL"}, "needs EDGAR_IDENTITY"),
        ("facts", {"file": "empty.html"}, "empty"),
        ("facts", {"file": "x" * 5000}, "too long"),
        ("facts", {"page": "two"}, "file: Field required; page: "),
        ("summarize", {"file": FILE, "section": "risks"}, "choose roo or liquidity"),
        ("check", {"file": FILE, "summary": " "}, "the summary is empty"),
        ("section", {"file": FILE, "name": "risks"}, "it has mda, "),
        ("table", {"file": FILE, "number": 999}, "no table 999"),
    ],
)
def test_an_error_is_one_line(error, folder, tool, arguments, cause):
    (folder / "empty.html").touch()
    assert cause in error(tool, **arguments)


def test_a_file_that_changed_is_read_again(reply, folder):
    assert "819," in reply("facts", file=FILE)
    shutil.copy(path_of(FERRIES), folder / FILE)
    assert FERRIES.name.lower() in reply("facts", file=FILE).lower()


def test_a_missing_folder_is_refused(refusal, tmp_path):
    assert "no such folder" in refusal("mcp", tmp_path / "gone")
