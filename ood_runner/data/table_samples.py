"""A user's two tables, compared column by column with no label."""

from typing import Literal

import numpy as np

from ood_runner.batches import Pair
from ood_runner.data.classification import Fraction, domain_rng
from ood_runner.data.samples import ComparisonData, Samples, settings
from ood_runner.data.tables.domains import TableFiles
from ood_runner.numerics.ratio_members import row_identities


@settings(kw_only=True)
class TableSamples(ComparisonData, TableFiles):
    test: Fraction = 0.2
    setting: Literal["adaptation"] = "adaptation"

    def samples(self, seed: int) -> Samples:
        tables = self.same_columns(list(self.tables()), list(self.places))
        inputs = self.pooled_inputs(tables)
        rows = Pair(*(part.numpy() for part in map(inputs.encode, tables, self.places)))
        return Samples(inputs, rows, self._tested(rows, seed))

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
