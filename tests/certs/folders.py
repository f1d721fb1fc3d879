"""Issues folders and reads their certificates, for the tests of certificates and schemes."""

import base64
import re

from commands import try_tool
from crosstls.system.toolchain import locate


def run(*command, cwd=None, **environment):
    return try_tool(*command, cwd=cwd, env=locate().environment() | environment)


def openssl(command, cwd):
    done = run("openssl", *command.split(), cwd=cwd)
    assert done.returncode == 0, done.stderr
    return done.stdout


def try_to_issue(*arguments, **environment):
    return run(locate().source / "certs/issue.sh", *arguments, **environment)


def issue(*arguments, **environment):
    """The last argument is the folder, which is returned."""
    done = try_to_issue(*arguments, **environment)
    assert (done.returncode, done.stderr) == (0, "")
    return arguments[-1]


def blocks(file, label="CERTIFICATE"):
    found = re.findall(f"BEGIN {label}-----(.*?)-----END", file.read_text(), re.S)
    return [base64.b64decode(text) for text in found]


def pem(der, label="CERTIFICATE"):
    return f"-----BEGIN {label}-----\n{base64.encodebytes(der).decode()}-----END {label}-----\n"
