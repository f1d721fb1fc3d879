"""The provider works in the application's library context: runs the cases of api/library.c."""

import shutil
import sys

import pytest

from provider.support import PREFER_CROSS, QUICK

WITH_CONTEXT = ["SLH-DSA-SHA2-128f", "SLH-DSA-SHAKE-128f-WITH-SHAKE128", "MLDSA44-Ed25519-SHA512"]
SIGNERS = [QUICK, "sphincssha2128fsimple", f"p256_{QUICK}", *WITH_CONTEXT]
NO_GENERATOR = "[init]\nrandom = random\n[random]\nrandom = NO-SUCH-DRBG"

# The module binds to the libcrypto that was loaded first, and the copy loads the module.
SECOND_LIBCRYPTO = """
import ctypes, sys
first, host = ctypes.CDLL(sys.argv[1]), ctypes.CDLL(sys.argv[2])
host.OSSL_LIB_CTX_new.restype = host.EVP_PKEY_Q_keygen.restype = ctypes.c_void_p
library = ctypes.c_void_p(host.OSSL_LIB_CTX_new())
assert host.OSSL_PROVIDER_load(library, b"default") and host.OSSL_PROVIDER_load(library, b"cross")
key = ctypes.c_void_p(host.EVP_PKEY_Q_keygen(library, None, sys.argv[3].encode()))
print("encoded" if key and host.i2d_PUBKEY(key, None) > 0 else "refused")
"""


@pytest.mark.parametrize("settings", ["", "threads = 2\nprecompute = 2"])
def test_a_thread_may_outlive_its_library_context(each_build, settings):
    unusable_once_freed = {
        "MALLOC_PERTURB_": "165",
        "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0",
    }
    setup = each_build.configured(settings).changed(**unusable_once_freed)
    setup.api("a_thread_outlives_the_context", *SIGNERS, "x25519_mlkem512")


@pytest.mark.parametrize("settings", ["", "precompute = 2"])
def test_keys_and_signatures_take_the_contexts_generator(plain, settings):
    plain.configured(settings).api("the_contexts_generator_is_used", *SIGNERS)


@pytest.mark.parametrize("name", [*SIGNERS, "x25519_mlkem512"])
def test_the_random_section_holds(plain, name):
    command = f"genpkey -algorithm {name} -propquery ?provider=cross"
    assert "NO-SUCH-DRBG" in plain.configured(NO_GENERATOR).refuses(command)
    plain.configured(NO_GENERATOR.replace("NO-SUCH-DRBG", "HASH-DRBG\ndigest = SHA256"))(command)


def test_a_context_string_outlasts_a_restart(each_build):
    names = [*WITH_CONTEXT, f"p256_{QUICK}", "p256_mldsa44"]
    each_build.configured(PREFER_CROSS).api("a_context_string_outlasts_a_restart", *names)


def test_a_digest_outlasts_a_restart(each_build):
    each_build.api("a_digest_outlasts_a_restart", QUICK, "p256_mldsa44")


@pytest.mark.parametrize(("settings", "result"), [("", "encoded"), (NO_GENERATOR, "refused")])
def test_a_program_with_a_libcrypto_of_its_own(built, tmp_path, settings, result):
    ours = built.build / "openssl/lib/libcrypto.so.3"
    copy = shutil.copy(ours, tmp_path / "inside-the-program.so")
    setup = built.at(tmp_path).configured(settings)
    done = setup.execute(sys.executable, "-S", "-c", SECOND_LIBCRYPTO, ours, copy, f"p256_{QUICK}")
    assert done.stdout == f"{result}\n", done.stderr
