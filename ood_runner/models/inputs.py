"""How raw tables and images become tensors. A predictor stores one of these as plain data."""

from typing import Any, Literal

import numpy as np
import pandas as pd
import torch
from PIL import Image
from pydantic.dataclasses import dataclass
from torch import Tensor

from ood_runner import terminal
from ood_runner.errors import Count, Positive, UserError, listing

MISSING = ("", "?", "na", "n/a", "#n/a", "nan", "null")


def canonical(cells: pd.Series) -> pd.Series:
    """Cells as they are compared: whatever their letter case, padding, or 1.0 for 1."""
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    text = pd.Series(["" if pd.isna(value) else str(value) for value in distinct], dtype=str)
    text = text.str.strip().str.casefold().str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)
    return pd.Series(text.to_numpy(object)[codes], cells.index, dtype=object)


def as_numbers(cells: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    return numbers.where(np.isfinite(numbers))


def is_missing(cells: pd.Series) -> pd.Series:
    return canonical(cells).isin(MISSING)


def require_numbers(cells: pd.Series, where: str) -> pd.Series:
    """The cells as numbers, NaN where they are missing."""
    numbers = as_numbers(cells)
    doubtful = cells[numbers.isna().to_numpy()]
    if len(words := doubtful[~is_missing(doubtful).to_numpy()]):
        raise UserError(
            f"{where}, line {words.index[0]}: column '{cells.name}' holds numbers, but here it "
            f"has '{words.iloc[0]}'. Write a plain number with a decimal point, or leave it empty."
        )
    return numbers


def find_column(table: pd.DataFrame, name: str) -> str | None:
    wanted = name.strip().casefold()
    return next((c for c in table.columns if str(c).strip().casefold() == wanted), None)


def squeezed(values: np.ndarray, how: str | None) -> np.ndarray:
    if how is None:
        return values
    values = np.nan_to_num(values)
    return np.sign(values) * (np.log1p if how == "log" else np.sqrt)(np.abs(values))


@dataclass(frozen=True)
class NumberColumn:
    """Standardised. A missing cell takes the mean, and is flagged if training saw any."""

    name: str
    mean: float
    scale: Positive
    flag_missing: bool = False
    squeeze: Literal["log", "root"] | None = None  # first, for counts; a missing one is then 0

    @property
    def width(self) -> int:
        return 1 + self.flag_missing

    def encode(self, cells: pd.Series, where: str) -> np.ndarray:
        values = (
            squeezed(require_numbers(cells, where).to_numpy(), self.squeeze) - self.mean
        ) / self.scale
        return np.column_stack([np.nan_to_num(values), np.isnan(values)][: self.width])


@dataclass(frozen=True)
class CategoryColumn:
    """One-hot. A missing cell, or a category unseen in training, is all zeros."""

    name: str
    categories: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.categories)

    def encode(self, cells: pd.Series, where: str) -> np.ndarray:
        values = canonical(cells)
        if unseen := sorted(set(values) - {*self.categories, *MISSING}):
            terminal.warn(
                f"{where}: column '{self.name}' has values that training did not see, which count "
                f"as missing: {listing(unseen, 5)}."
            )
        return pd.Index(self.categories).get_indexer(pd.Index(values))[:, None] == range(self.width)


@dataclass(frozen=True)
class TableInputs:
    columns: tuple[NumberColumn | CategoryColumn, ...]
    kind: Literal["table"] = "table"

    @property
    def shape(self) -> tuple[int, ...]:
        return (sum(column.width for column in self.columns),)

    def encode(self, table: pd.DataFrame, where: str) -> Tensor:
        """Columns are matched by name, in any order; others are ignored."""
        names = {str(name).strip().casefold(): name for name in table.columns}
        if absent := [c.name for c in self.columns if c.name.casefold() not in names]:
            raise UserError(f"{where} lacks columns that the model needs: {listing(absent)}.")
        blocks = [c.encode(table[names[c.name.casefold()]], where) for c in self.columns]
        return torch.from_numpy(np.concatenate(blocks, axis=1, dtype=np.float32))


@dataclass(frozen=True)
class CountInputs:
    """Counts in the columns term_0, term_1, ...: log(1 + n) times a weight, in rows of length 1."""

    weights: tuple[float, ...]
    kind: Literal["counts"] = "counts"

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.weights),)

    def weigh(self, counts: Any) -> Any:
        """From any matrix of counts to a sparse one of features."""
        from scipy.sparse import csr_array
        from sklearn.preprocessing import normalize

        weighted = csr_array(counts).log1p().multiply(np.array(self.weights, np.float32))
        return normalize(weighted.tocsr())

    def encode(self, table: pd.DataFrame, where: str) -> Tensor:
        columns = tuple(NumberColumn(f"term_{n}", 0.0, 1.0) for n in range(len(self.weights)))
        counts = TableInputs(columns).encode(table, where).numpy()
        if (counts < 0).any():
            raise UserError(f"{where} has negative values, and this model takes counts.")
        return torch.from_numpy(self.weigh(counts).toarray())


@dataclass(frozen=True)
class SeriesInputs:
    """A window per row, in the columns <channel>_0, <channel>_1, ..., standardised by channel."""

    channels: tuple[NumberColumn, ...]
    length: Count
    kind: Literal["series"] = "series"

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.channels), self.length)

    def scale(self, windows: np.ndarray) -> Tensor:
        mean, scale = np.array([[[c.mean], [c.scale]] for c in self.channels]).transpose(1, 0, 2)
        return torch.from_numpy(((windows - mean) / scale).astype(np.float32))

    def encode(self, table: pd.DataFrame, where: str) -> Tensor:
        columns = tuple(
            NumberColumn(f"{channel.name}_{time}", channel.mean, channel.scale)
            for channel in self.channels
            for time in range(self.length)
        )
        return TableInputs(columns).encode(table, where).unflatten(1, self.shape)


@dataclass(frozen=True)
class ImageInputs:
    """Resized to a square, of which the central `size` pixels are the share `crop` of the side."""

    size: Count
    channels: Literal[1, 3] = 3
    crop: Positive = 1.0
    kind: Literal["image"] = "image"

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.channels, self.size, self.size)

    def encode(self, image: Image.Image) -> Tensor:
        side = max(self.size, round(self.size / self.crop))
        image = image.convert("L" if self.channels == 1 else "RGB")
        pixels = np.atleast_3d(np.array(image.resize((side, side), Image.Resampling.BILINEAR)))
        centre = slice((side - self.size) // 2, (side + self.size) // 2)
        return torch.from_numpy(pixels[centre, centre]).permute(2, 0, 1)


TabularInputs = TableInputs | CountInputs | SeriesInputs
Inputs = TabularInputs | ImageInputs
