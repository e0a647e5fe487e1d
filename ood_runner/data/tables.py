"""Reading delimited text files, and deciding what their columns hold."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
import torch

from ood_runner.data.rows import TensorRows
from ood_runner.errors import UserError, listing
from ood_runner.models.inputs import (
    CategoryColumn,
    NumberColumn,
    TableInputs,
    as_numbers,
    canonical,
    is_missing,
    require_numbers,
    squeezed,
)

MAX_CATEGORIES = 1000
SEPARATORS = ",;\t|"
NUMBER_OR_DATE = re.compile(r"[-+(]?[$€£]?\s?\d[\d\s.,'/:T-]*\s?[$€£%)]?")


def read_table(path: Path) -> pd.DataFrame:
    """Every cell as text, indexed by its line in the file. Empty rows are left out."""
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            first = next((line for line in file if line.strip(SEPARATORS + " \r\n")), "")
            file.seek(0)
            unquoted = re.sub(r'"[^"]*"', "", first)
            reader = csv.reader(file, delimiter=max(SEPARATORS, key=unquoted.count), strict=True)
            rows = dict((reader.line_num, row) for row in reader if "".join(row).strip())  # noqa: C402
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from error
    except csv.Error as error:
        raise UserError(f"{path}, line {reader.line_num}: {error}.") from error
    if len(rows) < 2:
        raise UserError(f"{path} needs a header and at least one row.")
    header_line = min(rows)
    header = [name.strip() for name in rows.pop(header_line)]
    for line, row in rows.items():
        if len(row) != len(header):
            raise UserError(
                f"{path}, line {line}: {len(row)} cells, but the header on line {header_line} has "
                f"{len(header)}. The header must come first, and every row must be as long."
            )
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=header, dtype=object)
    return _named_columns(table, f"{path}, line {header_line}")


def _named_columns(table: pd.DataFrame, where: str) -> pd.DataFrame:
    for position, name in enumerate(table.columns):
        if not name and table.iloc[:, position].str.strip().any():
            raise UserError(
                f"{where}: column {position + 1} has no name. The header must come first; "
                "name the column, or remove it if it only numbers the rows."
            )
    table = table.loc[:, table.columns != ""]
    counts = Counter(name.casefold() for name in table.columns)
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise UserError(f"{where}: more than one column is called {listing(repeated)}.")
    return table


def fit_inputs(table: pd.DataFrame, where: str) -> TableInputs:
    """Learn each column's kind and scale from the labelled rows."""
    return TableInputs(tuple(_fit_column(table[name], where) for name in table.columns))


def _fit_column(cells: pd.Series, where: str) -> NumberColumn | CategoryColumn:
    name = str(cells.name)
    present = cells[~is_missing(cells)]
    if len(present) == 0 or as_numbers(present).notna().mean() > 0.5:
        numbers = require_numbers(cells, where)
        mean, spread = (numbers.mean(), numbers.std(ddof=0)) if len(present) else (0.0, 0.0)
        return NumberColumn(name, float(mean), float(spread) or 1.0, len(present) < len(cells))
    categories = sorted(set(canonical(present)))
    lookalikes = [value for value in categories if NUMBER_OR_DATE.fullmatch(value.upper())]
    ranges = all(re.fullmatch(r"\d+\s?-\s?\d+|\d+", value) for value in lookalikes)
    if len(lookalikes) > len(categories) / 2 and not ranges:
        raise UserError(
            f"{where}: column '{name}' holds values such as '{lookalikes[-1]}'. Write numbers "
            "plainly with a decimal point, and dates as numbers, or leave the column out with "
            "data.drop=."
        )
    if len(categories) > min(MAX_CATEGORIES, max(20, 0.9 * len(present))):
        raise UserError(
            f"{where}: column '{name}' has {len(categories)} different values in {len(cells)} "
            "rows, like an identifier or free text. Leave it out with data.drop=."
        )
    return CategoryColumn(name, tuple(categories))


def squeezed_columns(
    source: np.ndarray, names: list[str], how: Literal["log", "root"]
) -> tuple[TableInputs, Callable[[np.ndarray], TensorRows]]:
    """Inputs for columns of counts, scaled by the source's, and their encoding of an array."""
    values = squeezed(source, how)
    mean, spread = values.mean(0, float), values.std(0, float)
    scale = np.where(spread > 0, spread, 1.0)
    columns = (
        NumberColumn(n, m, s, squeeze=how) for n, m, s in zip(names, mean, scale, strict=True)
    )

    def encode(rows: np.ndarray) -> TensorRows:
        return TensorRows(torch.from_numpy((squeezed(rows, how) - mean) / scale).float())

    return TableInputs(tuple(columns)), encode
