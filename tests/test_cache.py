import pytest

from cesura.cache import cached, fingerprint, replacing


def test_a_result_is_computed_once_for_each_key(tmp_path):
    assert cached(tmp_path, "a", lambda: 1) == 1
    assert cached(tmp_path, "a", lambda: 2) == 1
    assert cached(tmp_path, "b", lambda: 3) == 3


def test_a_failure_is_not_kept(tmp_path):
    with pytest.raises(ZeroDivisionError):
        cached(tmp_path, "a", lambda: 1 / 0)
    assert cached(tmp_path, "a", lambda: 2) == 2


@pytest.mark.parametrize("kept_bytes", [0, 20])
def test_a_cut_entry_is_computed_again(tmp_path, kept_bytes):
    cached(tmp_path, "a", lambda: list(range(100)))
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(entry.read_bytes()[:kept_bytes])
    assert cached(tmp_path, "a", lambda: "new") == "new"


def test_a_file_counts_by_its_content_and_not_its_name(tmp_path):
    for name, content in {"a": "same", "b": "same", "c": "other"}.items():
        (tmp_path / name).write_text(content)
    assert fingerprint(tmp_path / "a") == fingerprint(tmp_path / "b") != fingerprint(tmp_path / "c")


def test_a_value_with_no_stable_form_cannot_be_a_key():
    with pytest.raises(TypeError, match="set"):
        fingerprint({1, 2})


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError("The disk is full.")
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"
