"""An engine's test programs, from the main build or from one for another CPU, compiler or checker.

A build is made on first use, and kept in build/variants, where all engines share it.
Where a tool is missing, the test skips.
"""

import fcntl
import functools
import os
import platform
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest

from commands import require, run_tool, try_tool
from crosstls.system.toolchain import locate
from engines.exhaustive import usually

# Older sanitizer runtimes crash at random under the address randomisation of newer kernels.
FIXED_ADDRESSES = ("setarch", platform.machine(), "-R")
SANITIZE = "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all"

LEAK_FOUND = 42  # the exit status when a secret steers a branch or an address
VALGRIND = ("valgrind", "--quiet", "--exit-on-first-error=yes", f"--error-exitcode={LEAK_FOUND}")
_MSAN_OPTIONS = f"MSAN_OPTIONS=poison_in_malloc=0:poison_in_free=0:exitcode={LEAK_FOUND}"
MSAN = ("env", _MSAN_OPTIONS, *FIXED_ADDRESSES)
# Valgrind hides the CPU features that the other back ends need.
VALGRIND_RUNS = ("avx2", "neon", "portable")
# Arithmetic is where compilers add branches, so it is built in every way. The first is the usual.
COMPILERS = [(name, level) for name in ("gcc", "clang") for level in ("-O3", "-O2", "-Os")]

# Back end: the GNU triplet's CPU, and the CPU that qemu emulates for it. s390x is big-endian.
FOREIGN = {
    "portable": ("s390x", "max"),
    "neon": ("aarch64", "cortex-a53"),
    "neon-sha3": ("aarch64", "max"),
}
# The back ends of hash/backend.h, which has one more.
FOREIGN_HASHING = FOREIGN | {"neon-sha2": ("aarch64", "cortex-a53")}


@dataclass(frozen=True)
class Build:
    engine: str
    folder: Path
    launcher: tuple = ()

    def path(self, program):
        return self.folder / "bin" / f"{self.engine}-test-{program}"

    def attempt(self, program, *arguments, backend="", stdin=b"", **settings):
        inherited = {name: value for name, value in os.environ.items() if "_BACKEND" not in name}
        environment = inherited | {"CROSSTLS_BACKEND": backend} | settings
        command = [*self.launcher, self.path(program), *arguments]
        return try_tool(*command, input=stdin, env=environment, text=False)

    def run(self, program, *arguments, **options):
        done = self.attempt(program, *arguments, **options)
        assert done.returncode == 0, (program, arguments, done.stderr.decode())
        return done.stdout


@dataclass(frozen=True)
class Engine:
    """An engine's programs: `conformance`, and those that tests/<name>/CMakeLists.txt lists."""

    name: str

    def native(self):
        return Build(self.name, locate().build)

    def variant(self, label, compiler, flags, *programs, launcher=(), intrinsics="", settings=()):
        folder = _compile(self.name, label, compiler, flags, programs, intrinsics, settings)
        return Build(self.name, folder, launcher)

    def foreign(self, backend, *programs):
        """Cross-compiled, under qemu-user, on a CPU that runs this back end of FOREIGN."""
        machine, cpu = FOREIGN_HASHING[backend]
        require(f"qemu-{machine}")
        compiler, qemu = f"{machine}-linux-gnu-gcc", (f"qemu-{machine}", "-cpu", cpu)
        return self.variant(machine, compiler, "-O2 -static", *programs, launcher=qemu)

    def freestanding(self, *programs):
        """The library as a small device gets it, but for this CPU, and in hosted programs."""
        flags = "-O2 -ffreestanding -fbuiltin -fno-pie -no-pie"
        settings = ("CMAKE_SYSTEM_NAME=Generic",)
        return self.variant("freestanding", "gcc", flags, *programs, settings=settings)

    def sanitized(self, *programs):
        return self.variant("sanitized", "gcc", SANITIZE, *programs)

    def thread_sanitized(self, *programs):
        """The vector back ends take most of the time to compile, and share nothing."""
        settings = usually(("CTHASH_TARGETS_X86_64=OFF", "CTHASH_TARGETS_AARCH64=OFF"), ())
        options = {"launcher": FIXED_ADDRESSES, "settings": settings}
        label = usually("threads", "threads-vectors")
        return self.variant(label, "gcc", "-O1 -fsanitize=thread", *programs, **options)

    def under_valgrind(self, compiler, level, *programs):
        """Valgrind hides AVX-512 and the SHA instructions from the program."""
        require("valgrind")
        options = {"launcher": VALGRIND, "intrinsics": "no-avx512"}
        flags = f"{level} -DCT_CHECK_VALGRIND"
        return self.variant(compiler + level, compiler, flags, *programs, **options)

    def emulated(self, *programs):
        """AVX-512 and NEON, compiled through SIMDe to instructions that Valgrind runs."""
        require("valgrind")
        has_avx2 = "avx2" in Path("/proc/cpuinfo").read_text().split()
        if not has_avx2 or not Path("/usr/include/simde").is_dir():
            pytest.skip("emulation needs AVX2 and libsimde-dev")
        flags = "-O1 -DCT_CHECK_VALGRIND"
        return self.variant("simde", "gcc", flags, *programs, launcher=VALGRIND, intrinsics="simde")

    def under_msan(self, *programs):
        # Only secrets are poisoned: not fresh stack here, nor fresh heap in MSAN above.
        flags = "-O2 -DCT_CHECK_MSAN -fsanitize=memory -mllvm -msan-poison-stack=0"
        flags += " -Wno-unused-command-line-argument"
        return self.variant("msan", "clang", flags, *programs, launcher=MSAN, intrinsics="msan")


@functools.cache
def engine_folders():
    """Those of the main build, by name."""
    lines = (locate().build / "tests/conformance/engines.txt").read_text().splitlines()
    return {folder.name: folder for folder in map(Path, lines)}


def _as_cmake_names_it(folder):
    return folder.name if folder.parent == locate().source / "engines" else str(folder)


@functools.cache
def _compile(engine, label, compiler, flags, programs, intrinsics, settings):
    require(compiler)
    tools = locate()
    folder = tools.build / "variants" / label
    folder.mkdir(parents=True, exist_ok=True)
    path = f"{tools.build / 'venv/bin'}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "CC": compiler}
    options = ["-DCMAKE_BUILD_TYPE=None", f"-DCMAKE_C_FLAGS={flags}", f"-DINTRINSICS={intrinsics}"]
    options += [f"-D{setting}" for setting in settings]
    options.append(f"-DENGINES={';'.join(map(_as_cmake_names_it, engine_folders().values()))}")
    source = tools.source / "tests/engines/variant"
    targets = [f"{engine}-test-{program}" for program in programs]
    # Test files that run in parallel may want the same build.
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # Once it is configured so, ninja knows when to do that again.
        stamp = folder / "options"
        if not stamp.exists() or stamp.read_text() != str(options):
            run_tool("cmake", "-G", "Ninja", "-S", source, "-B", folder, *options, env=environment)
            stamp.write_text(str(options))
        run_tool("cmake", "--build", folder, "--target", *targets, env=environment)
    return folder


def in_parallel(function, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))
