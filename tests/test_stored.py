"""Run folders as format 1 stored them. They stand for users' own, so never write them anew."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import ood_runner

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("folder", sorted(STORED.glob("*/*")), ids=lambda path: path.name)
def test_a_stored_run_opens_and_predicts_the_same(folder):
    found = ood_runner.load(folder).predict(folder / "input.csv")
    expected = pd.read_csv(folder / "expected.csv")
    assert list(found.columns) == list(expected.columns)
    for name, values in expected.items():
        kind = float if values.dtype.kind in "if" else str
        own = found[name].astype(kind).reset_index(drop=True)
        pd.testing.assert_series_equal(own, values.astype(kind), rtol=2e-3, atol=1e-4)


def test_the_stored_runs_make_a_report(ood):
    shutil.copytree(STORED / "format_1", "runs")
    done = ood("report", "runs")
    assert done.code == 0 and not done.err and "method=coda" in done.out
