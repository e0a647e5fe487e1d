"""Which rows of a user's files are which domain."""

from dataclasses import field
from pathlib import Path

import pandas as pd
from pydantic.dataclasses import dataclass as settings

from ood_runner.data.tables.files import TableReader, require_column
from ood_runner.data.tables.kinds import spelt
from ood_runner.errors import UserError, listing, unknown
from ood_runner.models.columns import canonical, find_column, is_missing
from ood_runner.models.sentences import DEFAULT_ENCODER

MOST_DOMAINS = 1000


@settings(kw_only=True)
class TableFiles(TableReader):
    """Two files, or one whose column `domain` has the value `target` in the target's rows."""

    source: str | None = None
    target: str | None = None
    domain: str | None = None
    label: str | None = None
    drop: list[str] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    text_encoder: str = DEFAULT_ENCODER

    @property
    def one_file(self) -> bool:
        return bool(self.domain) and not (self.target and Path(self.target).is_file())

    @property
    def places(self) -> tuple[str, str]:
        """What messages call the two tables."""
        source = self.source or "The source"
        return source, source if self.one_file else self.target or "The target"

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        if not (self.source and (self.target or self.domain)):
            raise UserError(
                "Name the files with data.source=FILE data.target=FILE, or one file and its column "
                "of domains with data.source=FILE data.domain=COLUMN data.target=VALUE."
            )
        source = self.table(self.source)
        if not self.one_file:
            return source, self.table(str(self.target))
        domains = self.domains_of(source)
        chosen = domains == self._target_name(source, domains)
        if chosen.all():
            raise UserError(f"{self.source}: '{self.domain}' has one value only, so one domain.")
        return source[~chosen.to_numpy()], source[chosen.to_numpy()]

    def domains_of(self, table: pd.DataFrame, column: str | None = None) -> pd.Series:
        """Each row's domain, by its usual spelling."""
        where = self.places[0]
        cells = table[require_column(table, str(column or self.domain), where)]
        if len(empty := cells[is_missing(cells).to_numpy()]):
            raise UserError(f"{where}, line {empty.index[0]}: '{cells.name}' is empty. Fill it.")
        if len(names := spelt(cells)) > MOST_DOMAINS:
            raise UserError(
                f"{where}: '{cells.name}' has {len(names):,} values, past the limit of "
                f"{MOST_DOMAINS:,} domains."
            )
        return canonical(cells).map(names)

    def _target_name(self, table: pd.DataFrame, domains: pd.Series) -> str:
        """If none is named, the one domain without labels."""
        names = spelt(domains)
        if self.target:
            if (key := canonical(pd.Series([self.target]))[0]) not in names:
                raise unknown(f"file, or value of '{self.domain}':", self.target, names.values())
            return names[key]
        if self.label and (label := find_column(table, self.label)):
            unlabelled = is_missing(table[label]).groupby(domains.to_numpy()).all()
            if unlabelled.sum() == 1:
                return str(unlabelled.idxmax())
        raise UserError(f"Name the target with data.target=, one of: {listing(names.values())}.")

    def same_columns(self, tables: list[pd.DataFrame], places: list[str]) -> list[pd.DataFrame]:
        """For a comparison: without the label, the domain and `drop`, and under one spelling."""
        first = tables[0]
        tables = [table.rename(columns=lambda n: find_column(first, n) or n) for table in tables]
        every = pd.DataFrame(columns=list(dict.fromkeys(n for t in tables for n in t.columns)))
        # `y` is the label's default for arrays, which need not have one.
        label = self.label if self.label != "y" or find_column(every, "y") else None
        left_out = filter(None, (label, self.domain, *self.drop))
        every = every.drop(columns=[require_column(every, name, "the data") for name in left_out])
        for table, where in zip(tables, places, strict=True):
            if absent := [name for name in every.columns if name not in table.columns]:
                raise UserError(
                    f"The samples have different columns: {where} lacks {listing(absent)}. "
                    "Leave such columns out with data.drop=."
                )
        if every.columns.empty:
            raise UserError("No column is left to compare.")
        return [table[every.columns] for table in tables]
