"""`ood table`: run what a table needs, and write it out."""

import re
from pathlib import Path

import numpy as np

from ood_runner import terminal
from ood_runner.errors import UserError
from ood_runner.report.paper_table import Entry, PaperTable
from ood_runner.tables.pool import Job, Pool, jobs_of
from ood_runner.tables.spec import Cell, cells, read_specs


def make_tables(
    name: str, *, budget: str, output: Path, seeds: int, only: str, jobs: int, overrides: list[str]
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
    pool = Pool(output / "runs", jobs)
    pool.path.mkdir(parents=True, exist_ok=True)
    common = [f"budget={budget}", *overrides]
    for key, (spec, found) in chosen.items():
        plans = [_plan(cell, seeds, common) for cell in found]
        present = [pool.has_data(plan[0][0][0]) for plan in plans]
        wanted = (plan for plan, here in zip(plans, present, strict=True) if here)
        pool.run(job for plan in wanted for repeat in plan for case in repeat for job in case)
        entries = [
            _measure(cell, plan, pool, common) if here else _entry(cell, "no data")
            for cell, plan, here in zip(found, plans, present, strict=True)
        ]
        if entries:
            table = PaperTable(spec.title, spec.note, entries, seeds, common)
            table.write(output / f"{key}-{budget}")
            if spec.along:
                table.draw(output / f"{key}-{budget}.png", spec.along)
            terminal.out.print(table.markdown(), soft_wrap=True)
    terminal.out.print(f"Saved in {output} as Markdown, CSV and LaTeX", soft_wrap=True)
    for failure in pool.failures.values():
        terminal.fail(failure)
    return not pool.failures


Plan = list[list[list[Job]]]  # repeats, then cases, then the members of a stage or one run


def _plan(cell: Cell, seeds: int, common: list[str]) -> Plan:
    repeats = [f"range({seeds})"] if cell.pooled else range(seeds)
    return [[jobs_of([*case, f"seed={seed}", *common]) for case in cell.cases] for seed in repeats]


def _entry(cell: Cell, status: str, values: tuple[float, ...] = (), oracle: bool = False) -> Entry:
    return Entry(
        cell.row,
        cell.column,
        cell.metric,
        cell.published,
        status,
        values,
        cell.digits,
        oracle,
        cell.notation,
    )


def _measure(cell: Cell, plan: Plan, pool: Pool, overrides: list[str]) -> Entry:
    settings = [text for text in overrides if re.match(r"(trainer|budget)[.=]", text)]
    stage = cell.stage + settings if cell.stage else []
    if any(pool.folder(job) in pool.failures for repeat in plan for case in repeat for job in case):
        return _entry(cell, "failed")
    found = [[pool.results(case, stage) for case in repeat] for repeat in plan]
    results = [result for repeat in found for result in repeat if result]
    if len(results) < len(plan) * len(cell.cases) or any(
        cell.metric not in result["metrics"] for result in results
    ):
        return _entry(cell, "n/a")
    scores = np.reshape([result["metrics"][cell.metric] for result in results], (len(plan), -1))
    oracle = any(result["oracle"] for result in results) and not cell.metric.startswith("last/")
    return _entry(cell, "measured", tuple(cell.scale * scores.mean(1)), oracle)
