"""Serve folders of filings to an assistant, as an MCP server on standard input and output."""

import argparse
import os
from pathlib import Path

from findsum.cli.edgar import add_identity_argument
from findsum.runtime.extras import require_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="the only folders that it may read")
    add_identity_argument(parser)


def run(options: argparse.Namespace) -> int:
    require_extra("mcp", "`findsum mcp`")
    from findsum.cli.mcp_server.folders import Folders
    from findsum.cli.mcp_server.tools import make_server

    make_server(Folders(options.folders, options.identity or os.environ.get("EDGAR_IDENTITY"))).run("stdio")
    return 0
