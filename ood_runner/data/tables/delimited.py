"""Rows of text cells, from a CSV file or a sheet, as chunks under their header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ood_runner.errors import UserError

SEPARATORS = "\t;|,"  # on a tie the comma loses, since it also marks decimals
SAMPLE = 60  # lines in which the separator and the header are found
MOST_COLUMNS = 20_000
MOST_CELL = 1 << 20  # characters
MOST_LINE = 1 << 24
CHUNK_CELLS = 1 << 20
TEXT = pd.StringDtype("pyarrow")
NUMBER = re.compile(r"\s*[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?\s*")

Row = tuple[int, list[str]]  # with its line


def _lines(path: Path) -> Iterator[str]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            while line := file.readline(MOST_LINE):
                if len(line) == MOST_LINE:
                    raise UserError(
                        f"{path} has a line past the limit of {MOST_LINE:,} characters."
                    )
                if "\0" in line:
                    raise UnicodeError
                yield line
    except UnicodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from error


def find_separator(path: Path) -> str:
    """The one under which most lines have one length, above 1."""
    lines = list(islice((line for line in _lines(path) if line.strip()), SAMPLE))

    def agreement(separator: str) -> int:
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return 0
        lengths = Counter(len(row) for row in rows if "".join(row).strip())
        length, count = max(lengths.items(), key=lambda item: item[::-1], default=(1, 0))
        return count * (length > 1)

    csv.field_size_limit(MOST_CELL)
    best = max(SEPARATORS, key=agreement)
    numbers_only = all(NUMBER.fullmatch(line) for line in lines[1:])
    if not agreement(best) or (numbers_only and best not in lines[0]):
        return "," if lines and "," in lines[0] else "\t"  # one column, or a ragged file
    return best


def text_rows(path: Path, separator: str) -> Iterator[Row]:
    reader = csv.reader(_lines(path), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from (
            (reader.line_num, row)
            for row in reader
            if row and (row[0].strip() or "".join(row).strip())
        )
    except csv.Error as error:
        raise UserError(f"{path}, line {reader.line_num}: {error}. Check its quotes.") from error


def _extent(row: list[str]) -> int:
    return max((place + 1 for place, cell in enumerate(row) if cell.strip()), default=0)


def _header_place(rows: list[Row]) -> int:
    """Below any title: rows that fill half of the table's width at most, or begin with #."""
    width = sorted(_extent(row) for _, row in rows)[len(rows) * 3 // 4]
    for place, (_, row) in enumerate(rows[:-1]):
        filled = sum(bool(cell.strip()) for cell in row)
        comment = row[0].startswith("#") and _extent(row) != width
        if not (comment or (_extent(row) < width and filled <= max(1, width // 2))):
            return place
    return 0


def frames(rows: Iterable[Row], where: str, ragged: bool = False) -> Iterator[pd.DataFrame]:
    """Text, indexed by line. Only the rows of a sheet, which is `ragged`, may end early."""
    rows = iter(rows)
    first = list(islice(rows, SAMPLE))
    if len(first) < 2:
        raise UserError(f"{where} needs a header and at least one row.")
    place = _header_place(first)
    line, header = first[place]
    header = [name.strip() for name in header[: _extent(header)]]
    if len(header) > MOST_COLUMNS:
        raise UserError(f"{where} has {len(header):,} columns, past the limit of {MOST_COLUMNS:,}.")
    numbers = [name for name in header if NUMBER.fullmatch(name)]
    if len(numbers) < len(header) or header == [str(n) for n in range(len(header))]:
        numbers = [name for name in numbers if not name.isdigit() and len(header) < 50]
    if len(numbers) > len(header) / 2 and len(header) < 50:  # a spectrum's columns are numbers
        raise UserError(f"{where}, line {line}: a header must name the columns, and this is data.")
    rows, width = chain(first[place + 1 :], rows), len(header)
    while True:
        # One flat list: a list of lists would keep the garbage collector busy.
        lines, cells = [], []
        for number, row in islice(rows, max(100, CHUNK_CELLS // width)):
            if len(row) != width:
                if _extent(row) > width or not (ragged or len(row) > width):
                    raise UserError(
                        f"{where}, line {number}: {len(row)} cells, but the header on line {line} "
                        f"has {width}. Name every column, and remove notes below the table."
                    )
                row = (row + [""] * (width - len(row)))[:width]
            lines.append(number)
            cells += row
        if not lines:
            return
        flat, starts = pa.array(cells, pa.large_string()), np.arange(0, len(cells), width)
        columns = {n: pd.arrays.ArrowStringArray(flat.take(starts + n)) for n in range(width)}
        yield pd.DataFrame(columns, lines, copy=False).set_axis(header, axis=1)
