import sys

from . import write_filings

write_filings(sys.argv[1])
