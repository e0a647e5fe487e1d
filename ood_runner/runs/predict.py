"""Predicting with a finished run. Needs neither the training data, nor Lightning."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from ood_runner import terminal
from ood_runner.data.images import ImageFiles, list_images
from ood_runner.data.tables import read_table
from ood_runner.errors import UserError
from ood_runner.models.inputs import ImageInputs, TabularInputs
from ood_runner.models.storage import load_predictor
from ood_runner.runs.folder import RunFolder

TABLE_CHUNK = 4096
Source: TypeAlias = pd.DataFrame | str | PathLike[str]


class LoadedRun:
    def __init__(self, path: str | PathLike[str]) -> None:
        folder = RunFolder(Path(path).expanduser())
        self.results = folder.results()
        self._predictor = load_predictor(folder.model_file)

    def predict(self, source: Source) -> pd.DataFrame:
        """A row for each row or image of `source`, in its order."""
        return pd.concat(self._parts(source))

    def _parts(self, source: Source) -> Iterator[pd.DataFrame]:
        inputs = self._predictor.inputs
        if not isinstance(source, pd.DataFrame):
            source = Path(source).expanduser()
        if isinstance(inputs, ImageInputs):
            if isinstance(source, pd.DataFrame):
                raise UserError("This run takes a folder of images, not a table.")
            return self._images(source, inputs)
        if isinstance(source, pd.DataFrame):
            return self._table(source, inputs, "The table")
        if source.is_dir():
            raise UserError(f"This run takes a table, and {source} is a folder.")
        return self._table(read_table(source), inputs, str(source))

    def _table(
        self, table: pd.DataFrame, inputs: TabularInputs, where: str
    ) -> Iterator[pd.DataFrame]:
        if table.empty:
            raise UserError(f"{where} has no rows.")
        rows = inputs.encode(table, where)
        for start in terminal.track(range(0, len(rows), TABLE_CHUNK), "Predicting"):
            part = slice(start, start + TABLE_CHUNK)
            yield pd.DataFrame(self._predictor.predict(rows[part]), table.index[part])

    def _images(self, path: Path, inputs: ImageInputs) -> Iterator[pd.DataFrame]:
        folder, names = (path.parent, [path.name]) if path.is_file() else (path, list_images(path))
        if not names:
            raise UserError(f"This run takes images, and there are none in {path}.")
        done = 0
        with terminal.progress("Predicting", len(names)) as advance:
            for chunk in ImageFiles(folder, names, inputs).chunks(np.arange(len(names))):
                index = range(done, done + len(chunk))
                files = {"file": names[index.start : index.stop]}
                yield pd.DataFrame(files | self._predictor.predict(chunk), index)
                done += len(chunk)
                advance(len(chunk))
