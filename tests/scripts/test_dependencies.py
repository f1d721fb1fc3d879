"""What the set-up scripts do with missing tools, bad settings and bad downloads."""

import io
import os
import shutil
import tarfile

import pytest

from commands import try_tool

# apt, offering two releases of which only the one named SERVED can be downloaded.
MOCK_APT_GET = """
case "$*" in
indextargets*) echo "$MIRROR" ;;
*" source "*"openssl=$SERVED-1") echo "release $SERVED" >"openssl_$SERVED.orig.tar.gz" ;;
*" source "*) exit 100 ;;
esac
"""
MOCK_APT_CACHE = "printf 'Version: %s-1\n' 3.5.7 3.5.10 3.6.0"


@pytest.fixture
def mock(tmp_path):
    def mock(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    mock("apt-get", MOCK_APT_GET)
    mock("apt-cache", MOCK_APT_CACHE)
    for name in ("curl", "cargo", "sudo"):
        mock(name, "exit 1")
    return mock


@pytest.fixture
def script(repo, tmp_path, mock):
    def script(name, *arguments, **settings):
        environment = {"PATH": f"{tmp_path}:{os.defpath}", "HOME": str(tmp_path), **settings}
        command = [shutil.which("bash"), repo / "scripts" / name, *arguments]
        return try_tool(*command, env=environment)

    return script


def assert_refused(done, reason):
    assert (done.returncode, done.stdout) == (1, "")
    assert reason in done.stderr


def test_missing_packages_are_named_in_one_message_before_any_work(script, mock, tmp_path):
    mock("perl", "exit 1")
    done = script("build.sh", CC="no-such-compiler", CROSSTLS_BUILD=str(tmp_path / "build"))
    assert_refused(done, "run: sudo apt-get install gcc libc6-dev zlib1g-dev perl")
    assert done.stderr.count("sudo apt-get install") == 1
    assert not (tmp_path / ".cache").exists()


@pytest.mark.parametrize("options", [[], ["--install"]])
def test_packages_are_installed_only_on_request(script, mock, tmp_path, options):
    mock("perl", "exit 1")
    for name in ("apt-get", "sudo"):
        mock(name, f'echo "$*" >>{tmp_path}/calls')
    assert_refused(script("prerequisites.sh", *options, "build"), "run: sudo apt-get install")
    assert (tmp_path / "calls").exists() == bool(options)


@pytest.mark.parametrize(
    ("name", "variable"),
    [
        ("openssl.sh", "OPENSSL_TARBALL"),
        ("liboqs.sh", "LIBOQS_PREFIX"),
        ("ngtcp2.sh", "NGTCP2_TARBALL"),
    ],
)
def test_a_setting_that_points_nowhere_is_named(script, name, variable):
    assert_refused(script(name, **{variable: "/no/such"}), f"{variable}=/no/such")


@pytest.mark.parametrize("system", ["Darwin", "FreeBSD", "MINGW64_NT-10.0"])
@pytest.mark.parametrize("name", ["build.sh", "prerequisites.sh", "liboqs-patched.sh"])
def test_another_system_is_pointed_to_docker(script, mock, system, name):
    mock("uname", f"echo {system}")
    assert_refused(script(name), f"this system is {system}, and the build needs Linux. Use Docker")


@pytest.fixture
def liboqs_of(tmp_path):
    """What the checks read of a release's source and of its installed prefix, in one folder."""

    def liboqs_of(version):
        files = {
            "CMakeLists.txt": f'set(OQS_VERSION_TEXT "{version}")',
            "src/sig/cross/sig_cross.h": "",
            "include/oqs/oqs.h": "",
            "include/oqs/oqsconfig.h": f'#define OQS_VERSION_TEXT "{version}"',
            "lib/cmake/liboqs/liboqsConfig.cmake": "",
            "lib/cmake/liboqs/liboqsConfigVersion.cmake": f"set(PACKAGE_VERSION {version})",
        }
        for name, text in files.items():
            (tmp_path / "liboqs" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "liboqs" / name).write_text(text + "\n")
        return str(tmp_path / "liboqs")

    return liboqs_of


@pytest.mark.parametrize("version", ["0.9.2", "0.12.0", "0.12.1-dev"])
@pytest.mark.parametrize(
    ("name", "variable"), [("liboqs.sh", "LIBOQS_PREFIX"), ("liboqs-patched.sh", "LIBOQS_SRC")]
)
def test_an_old_liboqs_is_refused(script, liboqs_of, name, variable, version):
    done = script(name, CROSSTLS_VENV="/unused", **{variable: liboqs_of(version)})
    assert_refused(done, f"has liboqs {version}, whose")
    assert "use 0.13 or later" in done.stderr


@pytest.mark.parametrize("version", ["0.13.0", "0.16.0-rc1", "0.100.0", "1.0.0"])
def test_a_later_liboqs_is_taken(script, liboqs_of, version):
    prefix = liboqs_of(version)
    assert script("liboqs.sh", LIBOQS_PREFIX=prefix).stdout.strip() == prefix


def test_cmake_refuses_an_old_liboqs(repo, build_dir, tool_env, liboqs_of, tmp_path):
    options = [f"-DOPENSSL_ROOT_DIR={build_dir}/openssl", f"-Dliboqs_ROOT={liboqs_of('0.12.0')}"]
    command = ["cmake", "-S", repo, "-B", tmp_path / "build", *options]
    done = try_tool(*command, env=tool_env)
    assert done.returncode != 0
    assert "has liboqs 0.12.0" in " ".join(done.stderr.split())


def test_an_installed_liboqs_is_used(script, build_dir):
    done = script("liboqs.sh", LIBOQS_PREFIX=str(build_dir / "liboqs"))
    assert done.stdout.strip() == str((build_dir / "liboqs").resolve())


@pytest.mark.parametrize(
    ("minor", "patch", "reason"),
    [
        (4, 9, "is not the source of OpenSSL 3.5"),
        (5, 4, "is OpenSSL 3.5.4, and the patches need 3.5.5 or later"),
        (5, 5, "does not apply"),
        (5, 10, "does not apply"),
    ],
)
def test_a_wrong_tarball_is_refused(script, tmp_path, minor, patch, reason):
    version = f"MAJOR=3\nMINOR={minor}\nPATCH={patch}\n".encode()
    member = tarfile.TarInfo("openssl/VERSION.dat")
    member.size = len(version)
    with tarfile.open(tmp_path / "source.tar.gz", "w:gz") as archive:
        archive.addfile(member, io.BytesIO(version))
    assert_refused(script("openssl.sh", OPENSSL_TARBALL=str(tmp_path / "source.tar.gz")), reason)


def test_a_download_with_the_wrong_digest_is_refused(script, mock):
    mock("curl", "echo wrong >openssl_3.5.7.orig.tar.gz")
    assert_refused(script("openssl-source.sh"), "does not have SHA-256")


def test_a_crate_with_the_wrong_digest_is_refused(script, mock, tmp_path):
    mock("cargo", "true")
    folder = tmp_path / ".cargo/registry/cache/index"
    folder.mkdir(parents=True)
    (folder / "oqs-sys-0.11.0+liboqs-0.13.0.crate").write_text("wrong")
    assert_refused(script("liboqs.sh"), "with SHA-256")


def test_no_download_points_to_the_setting(script):
    assert_refused(script("openssl-source.sh"), "set OPENSSL_TARBALL")


def test_another_release_is_taken_when_ours_has_gone(script, tmp_path):
    if not os.access("/usr/share/keyrings/debian-archive-keyring.gpg", os.R_OK):
        pytest.skip("this host lacks Debian's archive keyring")
    done = script("openssl-source.sh", MIRROR="file:/mirror/debian/", SERVED="3.5.10")
    assert (tmp_path / done.stdout.strip()).read_text() == "release 3.5.10\n"
