"""A sweep's folder: which jobs it is meant to hold, and how each has fared."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ood_runner.errors import UserError
from ood_runner.files import write_bytes, write_json
from ood_runner.runs.config import INCIDENTAL
from ood_runner.runs.folder import FORMAT, Results, RunFolder

JOB_NUMBER = ".job"  # a file in each job's folder, whatever hydra.sweep.subdir calls that


class JobStatus(NamedTuple):
    name: str
    overrides: list[str]
    results: Results | None
    error: str | None


def _matters(override: str) -> bool:
    key = override.split("=")[0].lstrip("+~")
    return key != "search.trials" and key.split(".")[0] not in INCIDENTAL


@dataclass(frozen=True)
class Sweep:
    path: Path

    @property
    def plan_file(self) -> Path:
        return self.path / "sweep.json"

    def plan(self) -> list[list[str]]:
        try:
            return json.loads(self.plan_file.read_bytes())["jobs"]
        except FileNotFoundError:
            return []
        except (ValueError, KeyError) as error:
            raise UserError(f"{self.plan_file} is damaged.") from error

    def open(self, jobs: list[list[str]]) -> None:
        """Record the jobs. A sweep may be repeated or extended, but not turned into another."""
        if RunFolder(self.path).config_file.exists():
            raise UserError(f"{self.path} holds a single run. Give the sweep another folder.")
        jobs = [sorted(filter(_matters, job)) for job in jobs]
        folders = self._folders()
        for number, before in enumerate(self.plan()):
            started = number in folders and folders[number].config_file.exists()
            if started and jobs[number : number + 1] != [before]:
                raise UserError(
                    f"{self.path} holds another sweep: its job {number} is `{' '.join(before)}`. "
                    "Give this one its own hydra.sweep.dir."
                )
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            write_json(self.plan_file, {"format": FORMAT, "jobs": jobs})
        except OSError as error:
            raise UserError(f"Cannot write to {self.path}: {error.strerror}.") from error
        for folder in folders.values():
            folder.error_file.unlink(missing_ok=True)

    def _folders(self) -> dict[int, RunFolder]:
        markers = self.path.glob(f"*/{JOB_NUMBER}")
        return {int(marker.read_text()): RunFolder(marker.parent) for marker in markers}

    def wait(self) -> None:
        """Until no job is running: a launcher returns as soon as one of its jobs is killed."""
        for folder in self._folders().values():
            if not folder.finished:
                with folder.claimed(wait=True):
                    pass

    def statuses(self) -> list[JobStatus]:
        folders, statuses = self._folders(), []
        for number, overrides in enumerate(self.plan()):
            folder = folders.get(number, RunFolder(self.path / str(number)))
            results, error = None, None
            if folder.error_file.is_file():
                error = folder.error_file.read_text(encoding="utf-8").split("\n")[0]
            elif folder.finished:
                results = folder.results()
            else:
                error = "It did not finish."
            statuses.append(JobStatus(folder.path.name, overrides, results, error))
        return statuses


def mark_job(path: Path, number: int) -> None:
    write_bytes(path / JOB_NUMBER, str(number).encode())
