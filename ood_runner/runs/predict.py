"""Predicting with a finished run. Needs neither the training data, nor Lightning."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ood_runner import terminal
from ood_runner.data.field_files import NETCDF
from ood_runner.data.images import ImageFiles, list_images
from ood_runner.data.tables import read_table
from ood_runner.errors import UserError
from ood_runner.models.fields.model import FieldModel
from ood_runner.models.forecaster import Forecaster
from ood_runner.models.inputs import ImageInputs
from ood_runner.models.storage import load_predictor
from ood_runner.runs.field_forecast import forecast_field, netcdf_table
from ood_runner.runs.folder import RunFolder
from ood_runner.runs.forecast import forecast_table

TABLE_CHUNK = 4096


class LoadedRun:
    def __init__(self, path: str | PathLike[str]) -> None:
        folder = RunFolder(Path(path).expanduser())
        self.results = folder.results()
        self._predictor: Any = load_predictor(folder.model_file)

    def predict(self, source: pd.DataFrame | str | PathLike[str]) -> pd.DataFrame:
        """A row for each row or image of `source`, in its order."""
        takes_images = isinstance(self._predictor.inputs, ImageInputs)
        if isinstance(source, pd.DataFrame):
            if takes_images:
                raise UserError("This run takes a folder of images, not a table.")
            return self._table(source, "The table")
        path = Path(source).expanduser()
        if takes_images:
            return pd.concat(self._images(path))
        if path.is_dir():
            raise UserError(f"This run takes a table, and {path} is a folder.")
        if isinstance(self._predictor, FieldModel) and path.suffix.lower() in NETCDF:
            return self._table(netcdf_table(self._predictor, path), str(path))
        return self._table(read_table(path), str(path))

    def _table(self, table: pd.DataFrame, where: str) -> pd.DataFrame:
        if table.empty:
            raise UserError(f"{where} has no rows.")
        if isinstance(self._predictor, Forecaster):
            return forecast_table(self._predictor, table, where)
        if isinstance(self._predictor, FieldModel):
            return forecast_field(self._predictor, table, where)
        if block := getattr(self._predictor, "block", None):
            table = block.emptied(table)
        rows = self._predictor.inputs.encode(table, where)
        parts = [slice(start, start + TABLE_CHUNK) for start in range(0, len(rows), TABLE_CHUNK)]
        return pd.concat(
            pd.DataFrame(self._predictor.predict(rows[part]), table.index[part])
            for part in terminal.track(parts, "Predicting")
        )

    def _images(self, path: Path) -> Iterator[pd.DataFrame]:
        folder, names = (path.parent, [path.name]) if path.is_file() else (path, list_images(path))
        if not names:
            raise UserError(f"This run takes images, and there are none in {path}.")
        images, done = ImageFiles(folder, names, self._predictor.inputs), 0
        with terminal.progress("Predicting", len(names)) as advance:
            for chunk in images.chunks(np.arange(len(names))):
                index = range(done, done + len(chunk))
                files = {"file": names[index.start : index.stop]}
                yield pd.DataFrame(files | self._predictor.predict(chunk), index)
                done += len(chunk)
                advance(len(chunk))
