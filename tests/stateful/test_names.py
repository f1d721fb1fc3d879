"""Parameter sets, as users type them."""

import re

import pytest

from stateful.library import HEADER, STATUSES, RefusedError
from stateful.model import HSS, XMSS, XMSS_SETS, XMSSMT


@pytest.mark.parametrize(
    ("scheme", "text", "name"),
    [
        (HSS, "\ufeff h10/w4 , H5 / W8\r\n", "H10/W4,H5/W8"),
        (HSS, "H10W4;H5W8", "H10/W4,H5/W8"),
        (HSS, "HSS-SHA-256:H5/W1", "H5/W1"),
        (HSS, "sha2-256:H5/W1", "H5/W1"),
        (HSS, "SHA-256/192:H5/W1,SHA256-192:H25/W2", "SHA256-192:H5/W1,H25/W2"),
        (HSS, "shake256/256 H5/W1", "SHAKE256:H5/W1"),
        (HSS, "LMS_SHA256_M24_H10/LMOTS_SHA256_N24_W4", "SHA256-192:H10/W4"),
        (HSS, "LMS_SHAKE_M32_H5/LMOTS_SHAKE_N32_W8", "SHAKE256:H5/W8"),
        (HSS, "LMS_SHA256_H10_W4_H5_W8", "H10/W4,H5/W8"),
        (XMSS, " xmss-sha2_10_256\n", "XMSS-SHA2_10_256"),
        (HSS, "sha256192h5w4", "SHA256-192:H5/W4"),
        (XMSS, "sha210256", "XMSS-SHA2_10_256"),
        (XMSS, "SHAKE_16_256", "XMSS-SHAKE_16_256"),
        (XMSS, "SHAKE-256 16 256", "XMSS-SHAKE256_16_256"),
        (XMSSMT, "XMSS^MT-SHA2_60/12_512", "XMSSMT-SHA2_60/12_512"),
        (XMSSMT, "shake256_40_8_192", "XMSSMT-SHAKE256_40/8_192"),
    ],
)
def test_any_spelling_gives_the_canonical_name(libstateful, scheme, text, name):
    assert libstateful.parse(scheme, text).name.decode() == name


@pytest.mark.parametrize(
    ("scheme", "cause", "texts"),
    [
        (HSS, "HSS_SYNTAX", ["", "H5", "W4/H5", "H5/W4,H5", "H5/W4 x", "H1 0/W4", "H5\u2044W4"]),
        (HSS, "HSS_SYNTAX", ["SHA256:", "XMSS-SHA2_10_256", "H5/W4.5"]),
        (HSS, "HSS_HEIGHT", ["H0/W4", "H6/W4", "H30/W4", "H261/W4", "H4294967301/W4"]),
        (HSS, "HSS_WIDTH", ["H5/W0", "H5/W3", "H5/W16", "H5/W260"]),
        (HSS, "HSS_LEVELS", ["H5/W4," * 9]),
        (HSS, "HSS_HASH", ["MD5:H5/W4", "SHA512:H5/W4", "SHAKE128:H5/W4", "SHA3-256:H5/W4"]),
        (HSS, "HSS_HASH", ["SHAKE192:H5/W4", "SHA256-128:H5/W4", "H5/W4,SHAKE256:H5/W4"]),
        (HSS, "HSS_HASH", ["LMS_SHA256_M24_H10/LMOTS_SHA256_N32_W4"]),
        (XMSS, "XMSS_NAME", ["", "SHA2_12_256", "SHA2_10_256_1", "XMSSMT-SHA2_20/2_256"]),
        (XMSS, "XMSS_NAME", ["SHAKE_10_192", "SHAKE256_10_512"]),
        (XMSSMT, "XMSSMT_NAME", ["XMSS-SHA2_20_256", "SHA2_20/5_256", "SHA2_20/1_256"]),
    ],
)
def test_a_wrong_name_is_refused_for_its_own_reason(libstateful, scheme, cause, texts):
    for text in texts:
        with pytest.raises(RefusedError, match=f"^{cause}$"):
            libstateful.parse(scheme, text)


def test_the_approved_xmss_sets_are_those_of_sp_800_208(libstateful):
    for it in XMSS_SETS:
        parsed = libstateful.parse(it.scheme, it.name)
        assert parsed.in_sp800_208 == (it.word != "SHAKE" and it.n < 64), it.name
        assert parsed.type == it.type


def test_the_headers_limits_are_those_of_the_largest_sets(libstateful):
    sets = [libstateful.parse(it.scheme, it.name) for it in XMSS_SETS]
    sets.append(libstateful.parse(HSS, "H25/W1," * 8))
    for field in ("levels", "seed_bytes", "public_key_bytes", "signature_bytes"):
        (limit,) = re.findall(rf"#define STATEFUL_MAX_{field.upper()} (\d+)", HEADER)
        assert int(limit) == max(getattr(it, field) for it in sets)
    assert sets[-1].signatures == 2**64 - 1


def test_each_status_has_its_own_text(libstateful):
    texts = {libstateful.c.stateful_status_text(i) for i in range(len(STATUSES) + 1)}
    assert len(texts) == len(STATUSES) + 1
