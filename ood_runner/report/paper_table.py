"""A paper's table with our figures beside the published ones, as Markdown, CSV and LaTeX."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev

import pandas as pd

from ood_runner.files import write_bytes
from ood_runner.report.spreadsheet import write_csv

LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"±": r"$\pm$", "→": r"$\to$", "β": r"$\beta$", "λ": r"$\lambda$", "†": r"$\dagger$"}
    | {"ℓ": r"$\ell$", "×": r"$\times$"}
)


@dataclass(frozen=True)
class Entry:
    row: str
    column: str
    metric: str
    published: str
    status: str
    values: tuple[float, ...]  # one per seed
    digits: int
    oracle: bool
    notation: str = "f"  # or e

    @property
    def mean(self) -> float | None:
        return fmean(self.values) if self.values else None

    @property
    def spread(self) -> float | None:
        return stdev(self.values) if len(self.values) > 1 else None

    def __str__(self) -> str:
        figures = (
            f"{value:.{self.digits}{self.notation}}"
            for value in (self.mean, self.spread)
            if value is not None
        )
        ours = (" ± ".join(figures) or self.status) + " oracle" * self.oracle
        return f"{ours} ({self.published})" if self.published else ours


@dataclass(frozen=True)
class PaperTable:
    title: str
    note: str
    entries: list[Entry]
    seeds: int
    overrides: list[str]

    @property
    def caption(self) -> str:
        protocol = "the published" if self.overrides == ["budget=paper"] else "a reduced"
        return (
            f"Ours: mean ± standard deviation over {self.seeds} seed{'s' * (self.seeds > 1)}, "
            f"with {' '.join(self.overrides)}, {protocol} protocol. In brackets: as published. "
            f"{self.note}"
        ).strip()

    def grid(self) -> list[list[str]]:
        columns = list(dict.fromkeys(entry.column for entry in self.entries))
        texts = {(entry.row, entry.column): str(entry) for entry in self.entries}
        rows = dict.fromkeys(entry.row for entry in self.entries)
        return [
            ["", *columns],
            *([row, *(texts.get((row, c), "") for c in columns)] for row in rows),
        ]

    def markdown(self) -> str:
        header, *body = self.grid()
        lines = ["| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *body)]
        return "\n".join([f"### {self.title}", "", self.caption, "", *lines, ""])

    def latex(self) -> str:
        header, *body = (
            " & ".join(c.translate(LATEX) for c in row) + r" \\" for row in self.grid()
        )
        lines = [
            r"\begin{table}",
            rf"\caption{{{f'{self.title}. {self.caption}'.translate(LATEX)}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(self.grid()[0]) - 1)}}}",
            *(header, r"\hline", *body),
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def draw(self, path: Path, along: str) -> None:
        from ood_runner.report.figures import figure

        measured = [entry for entry in self.entries if entry.values]
        with figure(path) as axes:
            for column in dict.fromkeys(entry.column for entry in measured):
                points = [
                    (float(e.row), e.mean, e.spread or 0) for e in measured if e.column == column
                ]
                axes.errorbar(*zip(*points, strict=True), marker="o", capsize=3, label=column)
            axes.set(xlabel=along, ylabel=self.entries[0].metric)
            if measured:
                axes.legend(frameon=False)

    def write(self, stem: Path) -> None:
        write_bytes(stem.with_suffix(".md"), self.markdown().encode())
        write_bytes(stem.with_suffix(".tex"), self.latex().encode())
        names = ("row", "column", "metric", "status", "mean", "spread", "oracle", "published")
        rows = [
            {name: getattr(e, name) for name in names} | {"repeats": len(e.values)}
            for e in self.entries
        ]
        write_csv([pd.DataFrame(rows)], stem.with_suffix(".csv"))
