"""Runs a command under a kernel that has netem: Debian's, in QEMU, on this host's files."""

import os
import shlex

from commands import try_tool

FOLDER = "/run/folder"
"""Where the guest sees the one folder that it can write."""

JOB = """export {environment}
{command}
sync
echo b >/proc/sysrq-trigger
"""


def run_in_guest(guest, command, folder, environment):
    """The guest's console output. `guest` is the folder that scripts/guest.sh prepares."""
    settings = environment | {"TMPDIR": "/run"}
    # From a user namespace, even the guest's root cannot enter another user's private home.
    as_user = ["setpriv", f"--reuid={os.getuid()}", f"--regid={os.getgid()}", "--clear-groups"]
    (folder / "job").write_text(
        JOB.format(
            environment=shlex.join(f"{name}={value}" for name, value in settings.items()),
            command=shlex.join(map(str, [*as_user, *command])),
        )
    )
    options = [
        # The CPU is emulated, so that neither the host's model nor /dev/kvm matters.
        *("-accel", "tcg", "-cpu", "max", "-m", "1G"),
        *("-nodefaults", "-nic", "none", "-display", "none", "-serial", "stdio", "-no-reboot"),
        *("-kernel", guest / "kernel", "-initrd", guest / "initramfs"),
        *("-append", "console=ttyS0 quiet panic=-1 mitigations=off"),
        *("-virtfs", "local,path=/,mount_tag=root,security_model=none,readonly=on,multidevs=remap"),
        *("-virtfs", "local,path=.,mount_tag=folder,security_model=none"),
    ]
    return try_tool(guest / "qemu", *options, cwd=folder, timeout=600, merged=True).stdout
