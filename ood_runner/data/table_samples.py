"""A user's two tables, compared column by column with no label."""

from dataclasses import field
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from ood_runner.batches import Pair
from ood_runner.data.classification import Fraction, domain_rng
from ood_runner.data.samples import ComparisonData, Samples, settings
from ood_runner.data.tables import fit_inputs, read_table
from ood_runner.errors import UserError, listing, unknown
from ood_runner.models.inputs import find_column
from ood_runner.numerics.ratio_members import row_identities


@settings(kw_only=True)
class TableSamples(ComparisonData):
    source: str | None = None
    target: str | None = None
    label: str | None = None  # left out, like the columns in `drop`
    drop: list[str] = field(default_factory=list)
    test: Fraction = 0.2
    setting: Literal["adaptation"] = "adaptation"

    def samples(self, seed: int) -> Samples:
        if not (self.source and self.target):
            raise UserError("data=table needs data.source=FILE data.target=FILE.")
        source, target = self._same_columns(*map(read_table, map(Path, (self.source, self.target))))
        # From both files: a category that the source lacks is part of the shift.
        inputs = fit_inputs(pd.concat([source, target]), f"{self.source} or {self.target}")
        rows = Pair(
            inputs.encode(source, self.source).numpy(), inputs.encode(target, self.target).numpy()
        )
        return Samples(inputs, rows, self._tested(rows, seed))

    def _same_columns(
        self, source: pd.DataFrame, target: pd.DataFrame
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        target = target.rename(columns=lambda name: find_column(source, name) or name)
        both = pd.DataFrame(columns=source.columns.union(target.columns, sort=False))
        left_out = []
        for name in filter(None, (self.label, *self.drop)):
            if (found := find_column(both, name)) is None:
                raise unknown("column", name, both.columns)
            left_out.append(found)
        kept = [name for name in both.columns if name not in left_out]
        for table, path in ((source, self.source), (target, self.target)):
            if absent := [name for name in kept if name not in table.columns]:
                raise UserError(
                    f"The samples have different columns: {path} lacks {listing(absent)}. "
                    "Leave such columns out with data.drop=."
                )
        if not kept:
            raise UserError("No column is left to compare.")
        return source[kept], target[kept]

    def _tested(self, rows: Pair, seed: int) -> Pair:
        """Copies of a row within one sample stay together, or the test would reward memorising."""
        identities = np.split(row_identities(np.vstack(rows)), [len(rows.source)])
        discrete = np.intersect1d(
            identities[0], identities[1]
        )  # the counts of these rows are the signal
        masks = []
        for name, own in zip(Pair._fields, identities, strict=True):
            groups = np.where(np.isin(own, discrete), -1 - np.arange(len(own)), own)
            order = domain_rng(seed, name, "test").permutation(np.unique(groups))
            masks.append(np.isin(groups, order[: int(self.test * len(order))]))
        return Pair(*masks)
