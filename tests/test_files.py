import pytest
from hypothesis import given
from hypothesis import strategies as st

from findsum.files import decode, is_binary

PIECES = [
    "Revenue ",
    "£1.2m",
    " (2023: £0.9m)",
    "\n",
    "•",
    " +4%",
    "’s ",
    "€",
    "café ",
    "–",
    '<meta charset="windows-1252">',
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@given(st.lists(st.sampled_from(PIECES), max_size=300).map("".join))
def test_text_comes_back_as_it_was_saved(encoding, text):
    assert decode(text.encode(encoding)) == text


def test_a_few_nuls_do_not_make_a_file_binary():
    assert decode(b"\x00 A bullet that a PDF lost.") == "\x00 A bullet that a PDF lost."
    assert not is_binary("\x00 A bullet that a PDF lost.") and is_binary("\x00" * 100)
