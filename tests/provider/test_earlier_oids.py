"""XMSS keys and certificates under the OIDs that other makers used before RFC 9802."""

import pytest

from provider.support import contents, der
from state import formats
from state.keys import Key

ETSI_ARC = bytes.fromhex("04007f000f0101")


@pytest.mark.parametrize(
    ("algorithm", "parameters", "number"),
    [("XMSS", "SHA2_10_256", 13), ("XMSSMT", "SHA2_20/4_256", 14)],
)
def test_a_certificate_verifies_and_is_a_ca(plain, algorithm, parameters, number):
    Key.generate(plain, algorithm=algorithm, parameters=parameters)
    as_ca = "-addext basicConstraints=CA:TRUE"
    plain(f"req -x509 -key key -subj /CN=root {as_ca} -outform DER -out new.der")
    fields = contents(contents(contents((plain.folder / "new.der").read_bytes())[0])[0])
    version, serial, _, issuer, validity, subject, key_info, extensions = fields
    earlier = der(0x30, der(6, ETSI_ARC + bytes([number, 0])))
    wrapped = der(0x30, earlier, der(3, b"\0", der(4, contents(key_info)[1][1:])))
    names = [der(0x30, each) for each in (issuer, validity, subject)]
    body = der(
        0x30, der(0xA0, version), der(2, serial), earlier, *names, wrapped, der(0xA3, extensions)
    )
    (plain.folder / "body").write_bytes(body)
    plain("pkeyutl -sign -inkey key -in body -out signature")
    signature = (plain.folder / "signature").read_bytes()

    def write(name, signature):
        certificate = der(0x30, body, earlier, der(3, b"\0", signature))
        (plain.folder / name).write_text(formats.pem("CERTIFICATE", certificate))

    write("root.pem", signature)
    write("forged.pem", signature[:-1] + bytes([signature[-1] ^ 1]))
    assert ": OK" in plain("verify -check_ss_sig -trusted root.pem root.pem")
    refusal = plain.refuses("verify -check_ss_sig -trusted forged.pem forged.pem")
    assert "signature failure" in refusal

    plain("genpkey -algorithm ed25519 -out leaf.key")
    plain("x509 -new -subj /CN=leaf -force_pubkey leaf.key -CA root.pem -CAkey key -out leaf.pem")
    assert ": OK" in plain("verify -trusted root.pem leaf.pem")
    assert plain("x509 -in root.pem -pubkey -noout") == plain("pkey -in key -pubout")
