"""The libraries, keys, states, runs and predictions that 5f0f654 added."""

import shutil

import pytest

from released import surface
from released.files import SECOND, SECOND_SURFACE
from released.surface import header_of, rows_of
from released.test_stored import facts


def folders(kind):
    return pytest.mark.parametrize(
        "keys", sorted((SECOND / kind).iterdir()), ids=lambda at: at.name
    )


@pytest.fixture
def example(run, build_dir):
    """Builds an engine's example against the released header, and runs it on today's library."""

    def example(engine, *arguments, **options):
        library = build_dir / "engines" / engine / f"lib{engine}.so.0"
        source = SECOND / f"library/{engine}.c"
        run("cc", "-I", source.parent, source, library, f"-Wl,-rpath,{library.parent}", "-o", "run")
        return run("./run", *arguments, **options)

    return example


@pytest.mark.parametrize("engine", ["cross", "slhdsa"])
def test_an_example_signs(example, engine):
    assert example(engine).endswith(" bytes: success\n")


def test_the_symbols_stay(build_dir):
    libraries = [build_dir / "engines" / engine / f"lib{engine}.so.0" for engine in surface.ENGINES]
    today = {symbol for library in libraries for symbol in surface.exported_symbols(library)}
    assert set(SECOND_SURFACE["symbols"]) <= today


def test_every_algorithm_keeps_its_names_and_oid(tool_env):
    today = [set(names.split(", ")) for names in surface.object_names(tool_env)]
    for names in SECOND_SURFACE["objects"]:
        assert any(set(names.split(", ")) <= now for now in today), names


@folders("groups")
def test_a_group_key_opens_what_was_sealed(run, tmp_path, keys):
    run("openssl", "pkeyutl", "-decap", "-inkey", keys / "both.pem", "-in", keys / "sealed",
        "-secret", "secret")  # fmt: skip
    assert (tmp_path / "secret").read_bytes() == (keys / "secret").read_bytes()
    assert run("openssl", "pkey", "-in", keys / "both.pem") == (keys / "both.pem").read_text()


@folders("stateful")
@pytest.mark.usefixtures("namespaces")
def test_a_stateful_key_and_its_share_go_on_where_they_were(run, example, tmp_path, keys):
    """The keys name their states under /mnt, so a copy is mounted there."""
    folder = shutil.copytree(keys, tmp_path / "mounted" / keys.name)
    script = f"""
        mount --bind mounted /mnt; cd /mnt/{keys.name}
        for key in key share; do
            crosstls keys remaining $key
            openssl pkeyutl -sign -inkey $key -in remaining -out $key.signature
            openssl pkeyutl -verify -certin -inkey certificate.pem -in remaining \
                -sigfile $key.signature >&2
            crosstls keys remaining $key
        done
        openssl pkey -in key -pubout -outform DER -out public.der"""
    printed = run("unshare", "-rm", "sh", "-ec", script, XDG_STATE_HOME=str(tmp_path / "records"))
    left = int((keys / "remaining").read_text())
    assert list(map(int, printed.split())) == [left, left - 1, 10, 9]
    assert (folder / "key").read_bytes() == (keys / "key").read_bytes()
    if keys.name == "HSS":
        (folder / "public").write_bytes((folder / "public.der").read_bytes()[-60:])
        files = (folder / name for name in ("public", "key.signature", "remaining"))
        assert example("stateful", *files) == "success\n"


def test_a_finished_folder_reports_the_same_facts(run, tmp_path):
    stored = SECOND / "finished/results.csv"
    run("crosstls", "report", stored.parent, "--out", "out")
    assert facts(tmp_path / "out/results.csv", header_of(stored)) == facts(
        stored, header_of(stored)
    )


def test_a_plan_has_the_same_cells(run):
    listing = run("crosstls", "run", SECOND / "plans/newer-keys.toml", "--dry-run")
    assert "4 cells to measure, 0 skipped" in listing


def test_a_prediction_is_replaced_by_one_with_the_same_columns(run, tmp_path):
    folder = shutil.copytree(SECOND / "prediction", tmp_path / "prediction")
    options = "--algs ed25519,mldsa44 --baseline ed25519 --delays 20 --out prediction"
    run("crosstls", "predict", *options.split())
    for table, columns in SECOND_SURFACE["prediction"].items():
        assert set(columns) <= set(header_of(folder / table)), table
    assert [row["status"] for row in rows_of(folder / "results.csv")] == ["predicted"] * 2
