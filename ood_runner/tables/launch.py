"""Running a table's jobs: in this process, or as a Hydra sweep over their numbers."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from ood_runner import terminal
from ood_runner.errors import Unsupported, explain
from ood_runner.files import write_json
from ood_runner.runs.config import Config
from ood_runner.runs.execute import execute
from ood_runner.runs.folder import RunFolder
from ood_runner.runs.overrides import rewrite


def attempt(config: Config, path: Path, in_worker: bool) -> tuple[Path, str | None]:
    if in_worker:
        terminal.quieten_libraries()
        terminal.hide_bars()
    try:
        execute(config, path, in_sweep=True)
    except Unsupported:
        pass
    except Exception as error:  # one failure must not lose the rest of the table
        return path, explain(error)
    return path, None


def launch(
    configs: dict[Path, Config], launcher: Sequence[str], logs: Path
) -> Iterator[tuple[Path, str | None]]:
    """Each job's folder and error. `logs` must be on storage that the launcher's nodes share."""
    pending = [
        path for path in configs if not RunFolder(path).finished or RunFolder(path).damaged_file()
    ]
    if pending:
        logs.mkdir(exist_ok=True)
        plan = Path(tempfile.mkdtemp(dir=logs.absolute()))
        for number, path in enumerate(pending):
            write_json(plan / f"{number}.json", [configs[path], str(path.absolute())])
        start = [sys.executable, "-c", f"from {__name__} import main; main()", "-m"]
        numbers = f"trial=range({len(pending)})"
        subprocess.run(
            [*start, *launcher, numbers, rewrite(f"hydra.sweep.dir={plan}")], check=False
        )
    outcomes = {path: plan / f"{number}.outcome" for number, path in enumerate(pending)}
    for path in configs:
        if path not in outcomes:
            yield attempt(configs[path], path, in_worker=False)  # only checks the data
        elif outcomes[path].is_file():
            yield path, json.loads(outcomes[path].read_bytes())
        else:
            yield path, "The launcher did not finish it."


def _numbered_job(composed: DictConfig) -> None:
    plan = Path(HydraConfig.get().sweep.dir) / f"{composed.trial}.json"
    config, path = json.loads(plan.read_bytes())
    write_json(plan.with_suffix(".outcome"), attempt(config, Path(path), in_worker=True)[1])


def main() -> None:
    hydra.main("pkg://ood_runner.conf", "config", version_base="1.3")(_numbered_job)()
