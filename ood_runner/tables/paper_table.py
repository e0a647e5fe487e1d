"""A paper's table with our figures beside the published ones, as Markdown, CSV and LaTeX."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev

import pandas as pd

from ood_runner.errors import listing
from ood_runner.files import write_bytes
from ood_runner.report.spreadsheet import write_csv
from ood_runner.tables.spec import Cell, TableSpec

LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"±": r"$\pm$", "→": r"$\to$", "β": r"$\beta$", "λ": r"$\lambda$", "†": r"$\dagger$"}
    | {"ℓ": r"$\ell$", "×": r"$\times$", "⇒": r"$\Rightarrow$"}
)
HIGHER_IS_BETTER = re.compile("accuracy|auroc|r2")


@dataclass(frozen=True)
class Entry:
    cell: Cell
    status: str
    values: tuple[float, ...] = ()  # one per seed
    oracle: bool = False
    selection: str = ""
    seconds: float | None = None  # of CPU, for one run
    hardware: str = ""

    @property
    def mean(self) -> float | None:
        return fmean(self.values) if self.values else None

    @property
    def spread(self) -> float | None:
        return stdev(self.values) if len(self.values) > 1 else None

    @property
    def shown(self) -> str:
        form = f".{self.cell.digits}{self.cell.notation}"
        figures = (format(value, form) for value in (self.mean, self.spread) if value is not None)
        return (" ± ".join(figures) or self.status) + " oracle" * self.oracle

    @property
    def merits(self) -> tuple[float, float]:
        """Ours and the published figure, signed so that higher is better."""
        sign = 1 if HIGHER_IS_BETTER.search(self.cell.metric) else -1
        return sign * fmean(self.values), sign * float(self.cell.published.split()[0])

    def __str__(self) -> str:
        return f"{self.shown} ({self.cell.published})" if self.cell.published else self.shown


@dataclass(frozen=True)
class PaperTable:
    spec: TableSpec
    name: str
    entries: list[Entry]
    overrides: list[str]

    @property
    def measured(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.values]

    @property
    def caption(self) -> str:
        protocol = "the published" if self.overrides == ["budget=paper"] else "a reduced"
        seeds = max((len(entry.values) for entry in self.entries), default=0)
        ours = f"mean ± standard deviation over {seeds} seeds" if seeds > 1 else "one seed"
        fewer = any(0 < len(entry.values) < seeds for entry in self.entries)
        return (
            f"Ours: {ours}{'; [n] marks fewer' * fewer}, with {' '.join(self.overrides)}, "
            f"{protocol} protocol. In brackets: as published. {self.spec.note}"
        ).strip()

    def grid(self) -> list[list[str]]:
        entries = [entry for entry in self.entries if entry.status != "not run"]
        seeds = max((len(entry.values) for entry in entries), default=0)
        texts = {
            (e.cell.row, e.cell.column): f"{e}"
            + f" [{len(e.values)}]" * (0 < len(e.values) < seeds)
            for e in entries
        }
        rows, columns = (
            [line.name for line in lines if any(key[n] == line.name for key in texts)]
            for n, lines in enumerate((self.spec.rows, self.spec.columns))
        )
        body = ([row, *(texts.get((row, column), "") for column in columns)] for row in rows)
        return [["", *columns], *body]

    def remarks(self) -> Iterator[str]:
        """How the runs were made, and where the paper's best method is not as it was published."""
        if not self.measured:
            return
        times = [entry.seconds for entry in self.measured if entry.seconds is not None]
        span = (
            " to ".join(dict.fromkeys(f"{s:.0f}" for s in (min(times), max(times))))
            if times
            else ""
        )
        machines = listing(sorted({entry.hardware for entry in self.measured} - {""}))
        yield (
            f"Selection: {listing(sorted({entry.selection for entry in self.measured}))}."
            + f" Seconds a run: {span}." * bool(span)
            + f" Hardware: {machines}." * bool(machines)
        )
        if absent := sum(entry.status == "not run" for entry in self.entries):
            yield f"Not run: {absent} of its {len(self.entries)} cells."
        in_rows = any("method" in row.run or row.stage or not row.run for row in self.spec.rows)
        method, setting = ("row", "column") if in_rows else ("column", "row")
        rivals: dict[str, list[Entry]] = {}
        for entry in self.measured:
            if re.match(r"-?\d", entry.cell.published):
                rivals.setdefault(getattr(entry.cell, setting), []).append(entry)
        short = []
        for where, entries in rivals.items():
            ours, theirs = (max(entries, key=lambda e: e.merits[n]) for n in (0, 1))
            names = [getattr(entry.cell, method) for entry in (theirs, ours)]
            if ours.merits[0] > theirs.merits[0]:
                yield f"Not reproduced: at {where}, the paper has {names[0]} ahead of {names[1]}."
            if self.spec.comparable and theirs.merits[0] < theirs.merits[1]:
                short.append(f"{names[0]} at {where}")
        if short:
            yield f"Short of the published figure: {'; '.join(short)}."

    def markdown(self) -> str:
        header, *body = self.grid()
        lines = ["| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *body)]
        remarks = [f"- {remark}" for remark in self.remarks()]
        return "\n".join([f"## {self.spec.title}", "", self.caption, "", *lines, "", *remarks, ""])

    def latex(self) -> str:
        header, *body = (
            " & ".join(c.translate(LATEX) for c in row) + r" \\" for row in self.grid()
        )
        lines = [
            r"\begin{table}",
            rf"\caption{{{f'{self.spec.title}. {self.caption}'.translate(LATEX)}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(self.grid()[0]) - 1)}}}",
            *(header, r"\hline", *body),
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def draw(self, path: Path, along: str) -> None:
        from ood_runner.report.figures import figure

        measured = self.measured
        with figure(path) as axes:
            for column in dict.fromkeys(entry.cell.column for entry in measured):
                points = [
                    (float(e.cell.row), e.mean, e.spread or 0)
                    for e in measured
                    if e.cell.column == column
                ]
                axes.errorbar(*zip(*points, strict=True), marker="o", capsize=3, label=column)
            axes.set(xlabel=along, ylabel=self.entries[0].cell.metric)
            if measured:
                axes.legend(frameon=False)

    def write(self, stem: Path) -> None:
        write_bytes(stem.with_suffix(".md"), self.markdown().encode())
        write_bytes(stem.with_suffix(".tex"), self.latex().encode())
        of_cell = ("row", "column", "metric", "published")
        own = ("status", "mean", "spread", "oracle", "shown", "selection", "seconds")
        rows = [
            {name: getattr(e.cell if name in of_cell else e, name) for name in (*of_cell, *own)}
            | {"repeats": len(e.values)}
            for e in self.entries
        ]
        write_csv([pd.DataFrame(rows)], stem.with_suffix(".csv"))
        if self.spec.along:
            self.draw(stem.with_suffix(".png"), self.spec.along)


def results_page(tables: Sequence[PaperTable]) -> str:
    parts = [
        "# Results\n\nWritten by `make results` from the run folders of [the tables](tables.md).\n"
    ]
    parts += [table.markdown() for table in tables if table.measured]
    if absent := [f"`{table.name}`" for table in tables if not table.measured]:
        parts.append(f"## Without a finished run\n\n{', '.join(absent)}.\n")
    return "\n".join(parts)
