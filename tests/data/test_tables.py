import made_up
import numpy as np
import pytest

from ood_runner.data.table_samples import TableSamples
from ood_runner.data.user_table import UserTable
from ood_runner.errors import UserError

CLEAN = "dose,ward,outcome\n1.5,north,yes\n2,south,no\n-3,north,no\n4,south,yes\n"


def read(tmp_path, source, target=CLEAN, **settings):
    for name, text in (("a.csv", source), ("b.csv", target)):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
    settings = {"label": "outcome"} | settings
    return UserTable(source="a.csv", target="b.csv", **settings).split(0)


def content(domain):
    return domain.rows.take(domain.index).tolist(), domain.labels.tolist()


def test_numbers_are_standardised_and_categories_are_one_hot(tmp_path):
    split, doses = read(tmp_path, CLEAN), np.array([1.5, 2, -3, 4])
    rows, labels = content(split.train[0])
    expected = np.c_[(doses - doses.mean()) / doses.std(), [1, 0, 1, 0], [0, 1, 0, 1]]
    np.testing.assert_allclose(rows, expected, rtol=1e-6)
    assert [split.classes[label] for label in labels] == ["yes", "no", "no", "yes"]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.upper(),
        "\ufeff" + CLEAN,
        "outcome,ward,dose\nyes,north,1.5\nno,south,2\nno,north,-3\nyes,south,4\n",
    ],
)
def test_a_file_saved_another_way_reads_the_same(tmp_path, text):
    assert content(read(tmp_path, CLEAN, text).target) == content(read(tmp_path, CLEAN).target)


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("Trial of May\n" + CLEAN, CLEAN, "header must come first"),
        (CLEAN.replace(",", ";").replace("1.5", "1,5"), CLEAN, "line 2: column 'dose'.*'1,5'"),
        (CLEAN.replace("north", "nörth").encode("latin-1"), CLEAN, "not UTF-8"),
        (CLEAN.replace("ward", "Dose"), CLEAN, "more than one column"),
        (CLEAN.replace("outcome", "outcomes"), CLEAN, "Did you mean 'outcomes'"),
        (*[CLEAN.replace("yes", "no")] * 2, "one class only"),
        (CLEAN + "5,north,\n", CLEAN, "line 6.*needs a label"),
        (CLEAN, CLEAN + "5,north,maybe\n", "'maybe' is not among"),
        (CLEAN, CLEAN.replace("dose", "other"), "lacks columns.*dose"),
        (CLEAN, "", "needs a header"),
    ],
)
def test_a_doubtful_file_gets_a_message_with_the_cause(tmp_path, source, target, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, source, target)


def samples(tmp_path, source, target, **settings):
    made_up.tables(tmp_path, source, target)
    return TableSamples(source="a.csv", target="b.csv", **settings).samples(0)


def test_two_samples_must_have_the_same_columns_but_for_those_left_out(tmp_path):
    source = made_up.patients(50)
    target = source.drop(columns="outcome").rename(columns=str.upper).iloc[:, ::-1]
    with pytest.raises(UserError, match=r"different columns: b\.csv lacks outcome"):
        samples(tmp_path, source, target)
    assert np.array_equal(*samples(tmp_path, source, target, label="outcome").rows)


def test_copies_of_a_row_fall_on_one_side_of_the_test(tmp_path):
    source = made_up.patients(50).iloc[np.tile(range(50), 3)]
    tested = samples(tmp_path, source, made_up.patients(50, seed=1)).tested.source.reshape(3, 50)
    assert tested.sum() == 30 and (tested == tested[0]).all()
