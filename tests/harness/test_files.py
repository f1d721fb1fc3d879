"""Bytes become the text that their author saved."""

import pytest

from crosstls.base.files import decode

TEXTS = [
    "a = 1",
    "sig,0ms\ned25519,7\n",
    "cat,sig,0ms\r\n0,ED-25519,2100\r\n\x1a",
    "cat;sig;Zürich\n0;ED-25519;2\u00a0100\n1;mayo1;\u2013\n",
    "cat;sig;São Paulo\n0;ED-25519;2\u2019100\n",
    'description = "µ"',
    "# \u201cRésultats\u201d ±5 € ½ ©®\n",
    "sig,0ms\n" + "mayo1,2100\n" * 3000 + "é,1\n",
]
UNICODE_ONLY = [
    'name = "東京"',
    'description = "→★✓ 🙂 Москва"\nalgorithms = "ed25519"',
    "a,b\n\u200b1",
]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, encoding) for text in TEXTS for encoding in [*UNICODE, "cp1252"]),
        *((text, encoding) for text in UNICODE_ONLY for encoding in UNICODE),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_text_is_read_back(text, encoding):
    assert decode(text.encode(encoding))[0] == text


@pytest.mark.parametrize("raw", [b"", b"\x81", b"\xff\xfe\x00", bytes(range(256))])
def test_any_bytes_give_some_text(raw):
    assert bool(decode(raw)[0]) == bool(raw)
