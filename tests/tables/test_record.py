import shutil
from pathlib import Path

import pandas as pd

from ood_runner.tables import pool
from ood_runner.tables.entry import Entry
from ood_runner.tables.record import Record
from ood_runner.tables.spec import cells, read_specs

DOCS = Path(__file__).parents[2] / "docs"
TYPED = "table", "dre_1", "--budget", "smoke", "--record", "record.jsonl"
FIRST, BOTH = (("--only", rf"Set {sets} \| KuLSIF CV") for sets in ("0", "[01]"))


def table():
    return pd.read_csv("outputs/tables/dre_1-smoke.csv")


def test_another_machine_keeps_the_recorded_cells_and_runs_the_rest(ood):
    assert ood(*TYPED, *FIRST, "--seeds", "2").code == 0
    before = table()
    shutil.rmtree("outputs")
    jobs = ood(*TYPED, *BOTH, "--seeds", "1", "--dry").out.splitlines()
    assert len(jobs) == 1 and "data.index=1" in jobs[0]
    assert ood(*TYPED, *BOTH, "--seeds", "1").code == 0
    assert len(list(Path("outputs/tables/runs").iterdir())) == 1
    pd.testing.assert_frame_equal(table()[:1], before)

    assert ood("table", "dre_1", "--budget", "smoke", *FIRST, "--seeds", "1").code == 0
    assert ood(*TYPED, *BOTH, "--collect").code == 0
    assert table()["repeats"].tolist() == [2, 1]  # one seed here does not displace two
    assert ood(*TYPED, *BOTH, "--seeds", "2").code == 0
    assert [line.outcome.seeds for line in Record(Path("record.jsonl")).lines.values()] == [2, 2]


def test_a_changed_default_takes_its_cells_out_of_the_record(ood, monkeypatch):
    assert ood(*TYPED, *FIRST, "--seeds", "1").code == 0
    assert ood(*TYPED, *FIRST, "--collect", "data.rows=99").code == 0  # another protocol
    assert len(Record(Path("record.jsonl")).lines) == 1
    compose = pool.compose_run
    monkeypatch.setattr(pool, "compose_run", lambda job: compose([*job, "data.rows=99"]))
    assert "Set 0" not in ood(*TYPED, *FIRST, "--collect").out
    assert not Record(Path("record.jsonl")).lines


def test_a_file_that_is_no_record_is_refused_and_left_alone(ood):
    Path("record.jsonl").write_text("my notes\n")
    done = ood(*TYPED)
    assert done.code and "Line 1 of record.jsonl" in done.err
    assert Path("record.jsonl").read_text() == "my notes\n" and not Path("outputs").exists()


def test_the_results_page_shows_every_cell_of_its_record():
    specs = read_specs("all")
    known = {(key, c.row, c.column): c for key, spec in specs.items() for c in cells(spec)}
    sections = (DOCS / "results.md").read_text(encoding="utf-8").split("\n## ")
    by_title = {section.splitlines()[0]: section for section in sections}
    lines = Record(DOCS / "results.jsonl").lines
    assert lines
    for (_, key, row, column), line in lines.items():
        shown = by_title[specs[key].title].partition(f"\n| {row} |")[2].splitlines()[0]
        assert f" {Entry(known[key, row, column], line.outcome)} " in shown
