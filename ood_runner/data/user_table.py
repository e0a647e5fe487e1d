"""A user's own pair of tables."""

from dataclasses import field
from pathlib import Path

import numpy as np
import pandas as pd

from ood_runner.data.classification import ClassificationData, Domains, settings
from ood_runner.data.missing import find_block
from ood_runner.data.rows import UNLABELLED, Domain, TensorRows
from ood_runner.data.tables import MAX_CATEGORIES, fit_inputs, read_table
from ood_runner.errors import UserError, listing, unknown
from ood_runner.models.inputs import as_numbers, canonical, find_column, is_missing


@settings(kw_only=True)
class UserTable(ClassificationData):
    source: str | None = None
    target: str | None = None
    label: str | None = None
    drop: list[str] = field(default_factory=list)

    def read(self, seed: int) -> Domains:
        if not (self.source and self.target and self.label):
            raise UserError(
                "data=table needs data.source=FILE data.target=FILE data.label=COLUMN. To weigh "
                "two samples that have no label, use a ratio estimator such as method=lr."
            )
        source, target = read_table(Path(self.source)), read_table(Path(self.target))
        label, *dropped = (self._column(source, name) for name in (self.label, *self.drop))
        features = source.drop(columns=[label, *dropped])
        if features.columns.empty:
            raise UserError(f"{self.source} has no column to learn from besides '{label}'.")
        classes = self._classes(source[label])
        inputs = fit_inputs(features, self.source)
        if block := find_block(self.missing, self.missing_share, inputs):
            target = block.emptied(target)

        def domain(name: str, table: pd.DataFrame, where: str) -> Domain:
            rows = TensorRows(inputs.encode(table, where))
            return Domain.whole(name, rows, _labels(table, label, classes, where))

        sources = [domain("source", source, self.source)]
        return Domains(
            list(classes.values()), inputs, sources, domain("target", target, self.target)
        )

    def _column(self, table: pd.DataFrame, name: str) -> str:
        if (found := find_column(table, name)) is None:
            raise unknown(f"column of {self.source}", name, table.columns)
        return found

    def _classes(self, cells: pd.Series) -> dict[str, str]:
        """Each class as it is compared, and as the user most often wrote it."""
        if len(empty := cells[is_missing(cells)]):
            raise UserError(
                f"{self.source}, line {empty.index[0]}: '{cells.name}' is '{empty.iloc[0]}', which "
                "counts as missing. Every source row needs a label."
            )
        keys = canonical(cells)
        if keys.nunique() > min(MAX_CATEGORIES, max(20, len(cells) / 2)):
            raise UserError(
                f"{self.source}: '{cells.name}' has {keys.nunique()} different values in "
                f"{len(cells)} rows. data.label must name a column of classes."
            )
        spellings = cells.str.strip().groupby(keys).agg(lambda group: group.mode().iloc[0])
        if as_numbers(spellings).notna().all():
            spellings = spellings.sort_values(key=as_numbers)
        return {str(key): name for key, name in spellings.items()}


def _labels(table: pd.DataFrame, label: str, classes: dict[str, str], where: str) -> np.ndarray:
    if (column := find_column(table, label)) is None:
        return np.full(len(table), UNLABELLED)
    cells = table[column]
    codes = pd.Index(list(classes)).get_indexer(pd.Index(canonical(cells)))
    if len(strangers := cells[(codes < 0) & ~is_missing(cells)]):
        raise UserError(
            f"{where}, line {strangers.index[0]}: the class '{strangers.iloc[0]}' is not among the "
            f"source's ({listing(classes.values())}). Correct it, or empty the cell."
        )
    return np.where(codes < 0, UNLABELLED, codes)
