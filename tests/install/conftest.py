import pytest


@pytest.fixture
def borrow(build_dir):
    """A function that links entries of the user's cache into a test's own, by pattern.

    This keeps a test's builds out of the user's cache, without compiling OpenSSL again.
    """
    shared = (build_dir / "openssl").readlink().parent

    def borrow(cache_home, *patterns):
        (cache_home / "crosstls").mkdir(parents=True, exist_ok=True)
        for pattern in patterns:
            for entry in shared.glob(f"{pattern}/"):
                (cache_home / "crosstls" / entry.name).symlink_to(entry)

    return borrow
