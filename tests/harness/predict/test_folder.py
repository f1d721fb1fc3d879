"""A prediction replaces only what a prediction wrote."""

import json

import pytest

from crosstls.base.errors import CrosstlsError
from crosstls.predict.folder import write

FILES = {"results.csv": b"cells", "memo.md": b"memo"}


def test_a_prediction_replaces_its_own_files_and_keeps_the_chain_and_the_users(tmp_path):
    write(tmp_path, {}, FILES | {"chain.pem": b"chain", "report.html": b"page"})
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path, {}, FILES | {"memo.md": b"new"})
    names = {"prediction.json", "results.csv", "memo.md", "chain.pem", "notes.txt"}
    assert {each.name for each in tmp_path.iterdir()} == names
    write(tmp_path, {}, FILES | {"chain.pem": b"other"})
    assert (tmp_path / "chain.pem").read_text() == "other"


@pytest.mark.parametrize("name", ["memo.md", "report.html", "chain.pem", "accuracy.csv"])
def test_a_file_that_the_user_wrote_or_edited_stays(tmp_path, name):
    write(tmp_path, {}, FILES)
    (tmp_path / name).write_text("mine")
    with pytest.raises(CrosstlsError, match=f"{name} is not as a prediction wrote it"):
        write(tmp_path, {}, FILES | {"chain.pem": b"chain"})
    assert (tmp_path / name).read_text() == "mine"


def test_format_1_is_replaced_but_never_had_a_memo(tmp_path):
    for name, text in (("memo.md", "mine"), ("results.csv", "old")):
        (tmp_path / name).write_text(text)
    (tmp_path / "prediction.json").write_text('{"format": 1, "source": "prediction"}')
    with pytest.raises(CrosstlsError, match=r"memo\.md is not"):
        write(tmp_path, {}, FILES)
    (tmp_path / "memo.md").unlink()
    write(tmp_path, {}, FILES)
    assert json.loads((tmp_path / "prediction.json").read_text())["format"] == 2


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ('{"weather": "rain"}', "holds no prediction"),
        ("not JSON", "holds no prediction"),
        ('{"format": 3, "source": "prediction"}', "upgrade crosstls"),
    ],
)
def test_another_programs_record_is_no_prediction(tmp_path, record, cause):
    (tmp_path / "prediction.json").write_text(record)
    with pytest.raises(CrosstlsError, match=cause):
        write(tmp_path, {}, FILES)
