"""NIST's ACVP vectors as OpenSSL's source has them: all but those that hash the message first."""

import hashlib
import re
import tarfile


def _stanzas(text):
    """A control, such as `Ctrl = deterministic:1`, counts as a field of its own."""
    for stanza in text.split("\n\n"):
        yield dict(re.findall(r"(?m)^(?:Ctrl\w* = )?([\w-]+)(?: = |:)(.*)$", stanza))


def _cases(text):
    key = None
    for fields in _stanzas(text):
        raw = fields.get("PrivateKeyRaw") or fields.get("PublicKeyRaw")
        key = raw.lower().split(":")[2] if raw else key
        if "KeyGen" in fields:
            seed, secret = fields["hexseed"], fields["hexpriv"].lower()
            yield "keyGen", {"set": fields["KeyGen"], "seed": seed.lower(), "sk": secret}
        elif use := fields.get("Sign-Message") or fields.get("Verify-Message-Public"):
            name, number = use.split(":")
            case = {"set": name, "tcId": number, "message": fields["Input"]}
            case["mode"] = "pure" if fields["message-encoding"] == "1" else "internal"
            case["context"] = fields.get("hexcontext-string", "")
            if "Sign-Message" in fields:
                digest = hashlib.sha256(bytes.fromhex(fields["Output"])).hexdigest()
                case |= {"sk": key, "addrnd": fields.get("hextest-entropy", "")}
                yield "sigGen", case | {"signature_sha256": digest}
            else:
                verdict = {"signature": fields["Output"], "valid": "Result" not in fields}
                yield "sigVer", case | {"pk": key} | verdict


def read(tarball):
    vectors = {"keyGen": [], "sigGen": [], "sigVer": []}
    with tarfile.open(tarball, "r|gz") as archive:
        for member in archive:
            if re.search(r"/evppkey_slh_dsa_(keygen|siggen|sigver)\.txt$", member.name):
                for kind, case in _cases(archive.extractfile(member).read().decode()):
                    vectors[kind].append(case)
    return vectors
