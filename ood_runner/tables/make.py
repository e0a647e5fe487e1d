"""`ood table`: run what a table needs, and write it out."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Literal

import numpy as np

from ood_runner import terminal
from ood_runner.errors import UserError
from ood_runner.files import write_bytes
from ood_runner.runs.folder import Results
from ood_runner.tables.paper_table import Entry, PaperTable, results_page
from ood_runner.tables.pool import Job, Pool, jobs_of
from ood_runner.tables.spec import Cell, cells, read_specs

Repeat = list[list[Job]]  # cases, then the members of a stage or one run


def make_tables(
    name: str,
    *,
    budget: str,
    output: Path,
    seeds: int,
    only: str,
    jobs: int,
    launcher: str | None,
    mode: Literal["dry", "collect"] | None,
    overrides: list[str],
) -> bool:
    """Returns whether every run succeeded."""
    if seeds < 1 or jobs < 1:
        raise UserError("--seeds and --jobs must be at least 1.")
    try:
        chosen = {key: (spec, cells(spec, only)) for key, spec in read_specs(name).items()}
    except re.error as error:
        raise UserError(f"--only {only} is not a regular expression: {error}.") from error
    if not any(found for _, found in chosen.values()):
        raise UserError(f"No cell's 'row | column' matches --only {only}.")
    launching = [text for text in overrides if text.lstrip("+").startswith("hydra.launcher.")]
    common = [f"budget={budget}", *(text for text in overrides if text not in launching)]
    pool = Pool(
        output / "runs", jobs, [f"hydra/launcher={launcher}", *launching] if launcher else []
    )
    if mode == "dry":
        present = (
            cell for _, found in chosen.values() for cell in found if pool.has_data(cell.cases[0])
        )
        for job in dict.fromkeys(job for cell in present for job in _jobs(cell, seeds, common)):
            print(shlex.join(["ood-run", *job]))
        return True
    pool.path.mkdir(parents=True, exist_ok=True)
    tables = []
    for key, (spec, found) in chosen.items():
        if mode != "collect":
            present = (cell for cell in found if pool.has_data(cell.cases[0]))
            pool.run(job for cell in present for job in _jobs(cell, seeds, common))
        entries = [_measure(cell, pool, seeds, common, mode == "collect") for cell in found]
        tables.append(table := PaperTable(spec, key, entries, common))
        if entries and (mode != "collect" or table.measured):
            table.write(output / f"{key}-{budget}")
            terminal.out.print(table.markdown(), soft_wrap=True)
    if name == "all" and not only:
        write_bytes(output / f"results-{budget}.md", results_page(tables).encode())
    terminal.out.print(f"Saved in {output} as Markdown, CSV and LaTeX", soft_wrap=True)
    for failure in pool.failures.values():
        terminal.fail(failure)
    return not pool.failures


def _repeats(cell: Cell, seeds: int, common: list[str]) -> Iterator[Repeat]:
    for seed in [f"range({seeds})"] if cell.pooled else range(seeds):
        yield [jobs_of([*case, f"seed={seed}", *common]) for case in cell.cases]


def _jobs(cell: Cell, seeds: int, common: list[str]) -> Iterator[Job]:
    return (job for repeat in _repeats(cell, seeds, common) for case in repeat for job in case)


def _measure(cell: Cell, pool: Pool, seeds: int, common: list[str], collecting: bool) -> Entry:
    """When collecting, of the seeds from 0 on whose runs have all finished."""
    if collecting and not pool.may_hold(cell.cases[0]):
        return Entry(cell, "not run")
    if not collecting and not pool.has_data(cell.cases[0]):
        return Entry(cell, "no data")
    settings = [text for text in common if re.match(r"(trainer|budget)[.=]", text)]
    results: list[Results] = []
    for repeat in _repeats(cell, seeds, common):
        jobs = [job for case in repeat for job in case]
        if collecting and not all(map(pool.finished, jobs)):
            break
        if any(pool.folder(job) in pool.failures for job in jobs):
            return Entry(cell, "failed")
        for case in repeat:
            result = pool.results(case, cell.stage + settings if cell.stage else [])
            if not result or cell.metric not in result["metrics"]:
                return Entry(cell, "n/a")
            results.append(result)
    if not results:
        return Entry(cell, "not run")
    scores = np.reshape(
        [result["metrics"][cell.metric] for result in results], (-1, len(cell.cases))
    )
    label_free = cell.metric.startswith("last/")
    return Entry(
        cell,
        "measured",
        tuple(cell.scale * scores.mean(1)),
        oracle=any(result["oracle"] for result in results) and not label_free,
        selection="last" if label_free else str(results[0].get("stage") or results[0]["selection"]),
        seconds=None
        if cell.stage
        else fmean(r.get("cpu_seconds") or r["seconds"] for r in results),
        hardware=results[0].get("hardware", ""),
    )
