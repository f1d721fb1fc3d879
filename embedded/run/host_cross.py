"""The calls of this host's CROSS engine that `openssl` does not offer."""

import ctypes

from microcontrollers import FirmwareError

from crosstls.signatures import PrivateKey, Scheme, schemes
from crosstls.system.toolchain import locate


def sets() -> dict[str, Scheme]:
    return {each.name: each for each in schemes() if each.engine == "cross"}


def expand_matrix(name: str, public_key: bytes) -> bytes:
    """Only libcross has this call."""
    library = ctypes.CDLL(str(locate().build / "engines/cross/libcross.so"))
    library.cross_set_by_name.restype = ctypes.c_void_p
    library.cross_matrix_bytes.restype = ctypes.c_size_t
    found = ctypes.c_void_p(library.cross_set_by_name(name.encode()))
    matrix = ctypes.create_string_buffer(library.cross_matrix_bytes(found))
    if library.cross_expand_matrix(found, matrix, public_key, ctypes.c_size_t(len(public_key))):
        raise FirmwareError(f"this is no public key of {name}")
    return matrix.raw


def answer(name: str, secret_key: bytes, randomness: bytes, message: bytes) -> bytes:
    """The public key, then the signature."""
    key = PrivateKey.from_private_bytes(name, secret_key)
    return key.public_key().public_bytes_raw() + key.sign(message, hazardous_randomness=randomness)
