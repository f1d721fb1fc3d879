"""Runs a command under a kernel that has netem: user-mode Linux, on this host's files."""

import os
import shlex
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

MODULES = Path("/usr/lib/uml/modules")

INIT = """#!/bin/sh
[ $$ = 1 ] || exit
export {environment}
mount -t proc proc /proc
mount -t tmpfs tmpfs /run
# Newer versions of the system's mount do not pass hostfs its folder.
busybox mount -t hostfs -o {folder} hostfs /mnt
ln -s /proc/self/fd /dev/fd
for module in {modules}; do busybox insmod "$module"; done
{command}
sync
busybox poweroff -f
"""


def run_in_guest(command, folder, environment):
    """The guest's console output. It sees `folder` as /mnt, and can write nowhere else."""
    kernel = shutil.which("linux.uml")
    modules = [max(MODULES.rglob(name), default=None) for name in ("veth.ko", "sch_netem.ko")]
    if not (kernel and shutil.which("busybox") and all(modules)):
        pytest.skip("the netem guest needs Debian's user-mode-linux and busybox (x86 only)")

    settings = environment | {"TMPDIR": "/run"}
    # From a user namespace, even the guest's root cannot enter another user's private home.
    as_user = ["setpriv", f"--reuid={os.getuid()}", f"--regid={os.getgid()}", "--clear-groups"]
    init = folder / "init"
    init.write_text(
        INIT.format(
            environment=shlex.join(f"{name}={value}" for name, value in settings.items()),
            folder=shlex.quote(str(folder)),
            modules=shlex.join(map(str, modules)),
            command=shlex.join(map(str, [*as_user, *command])),
        )
    )
    init.chmod(0o755)
    options = (
        "mem=512M root=/dev/root rootfstype=hostfs rootflags=/ ro quiet con=null con0=null,fd:1"
    )
    # The guest's kernel and its processes hand over at every system call, and never run at once.
    one_core = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
    # The guest's memory is a file in /dev/shm, which containers mount noexec, or else in TMPDIR.
    elsewhere = {"TMPDIR": str(folder)} if os.statvfs("/dev/shm").f_flag & os.ST_NOEXEC else {}
    with subprocess.Popen(
        [*one_core, kernel, *options.split(), f"uml_dir={folder}", f"init={init}"],
        env=os.environ | elsewhere,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,  # The guest signals its whole process group as it stops.
    ) as guest:
        try:
            return guest.communicate(timeout=600)[0]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(guest.pid, signal.SIGKILL)
