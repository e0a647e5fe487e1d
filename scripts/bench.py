"""Wall time and peak memory of the main commands. Run it on an idle machine, with OOD_DATA set."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import pyarrow as pa
from pyarrow import csv

JOBLIB = "hydra/launcher=joblib hydra.launcher.n_jobs=2"
TABLE = "ood-run method=ostar data=table data.source=a.csv data.target=b.csv data.label=y"
WEIGHTS = "0,1e-4,1e-3,0.01,0.05,0.1,0.25,0.5,0.75,1,1.5,2,5,10"


class Cost(NamedTuple):
    seconds: float
    peak: int  # bytes, of the command's processes together

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak / 2**30:.2f} GiB"


def measure(command: str, **environment: str) -> Cost:
    program, *arguments = command.split()
    with Path("bench.log").open("w+") as log:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [Path(sys.executable).with_name(program), *arguments],
            env=os.environ | environment,
            stdout=log,
            stderr=subprocess.STDOUT,
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.02)
        if process.returncode:
            log.seek(0)
            raise ChildProcessError(log.read().strip().splitlines()[-1])
    return Cost(time.perf_counter() - started, peak)


def warm(data: str, command: str) -> Cost:
    measure(f"ood prepare {data}")
    return measure(f"ood-run {command} {data}")


def one_more_job() -> str:
    few, many = (
        measure(f"ood-run -m method=erm method.steps=1 trial=range({jobs})") for jobs in (2, 42)
    )
    return f"{(many.seconds - few.seconds) / 40:.2f} s"


def averaging() -> str:
    """Sixty copies of one briefly trained ResNet-50: memory does not depend on the values."""
    model = "model=resnet50_full model.backbone=resnet50.a1_in1k"
    measure(f"ood-run method=erm data=pacs budget=smoke {model} plots=false hydra.run.dir=s/0")
    config = Path("s/0/config.yaml").read_text(encoding="utf-8")
    for trial in range(1, 60):
        shutil.copytree("s/0", f"s/{trial}", copy_function=os.link)
        path = Path(f"s/{trial}/config.yaml")
        path.unlink()
        path.write_text(config.replace("\ntrial: 0", f"\ntrial: {trial}"), encoding="utf-8")
    libraries = "ood_runner.post.diwa, ood_runner.cli.run, timm, torchmetrics, sklearn.metrics"
    Path("idle.py").write_text(f"import time, {libraries}; time.sleep(1)")
    idle = measure("python idle.py").peak
    cost = measure("ood-run post=diwa runs=s post.diwa.analysis=false")
    models = (cost.peak - idle) / Path("s/0/model.safetensors").stat().st_size
    return f"{cost}: {models:.1f} models above the idle process"


def tables(rows: int) -> None:
    """A source and a target of so many rows each: 45 numbers, 5 categories and a label."""
    rng = np.random.default_rng(0)
    for name, shares in (("a", [0.5, 0.3, 0.2]), ("b", [0.2, 0.3, 0.5])):
        labels = rng.choice(3, rows, p=shares)
        columns = {f"x{n}": (rng.normal(size=rows) + (labels == n % 9)).round(6) for n in range(45)}
        columns |= {f"c{n}": rng.choice(["north", "south", "east"], rows) for n in range(5)}
        csv.write_csv(pa.table(columns | {"y": labels}), f"{name}.csv")


def on_tables(rows: int, command: str) -> Cost:
    tables(rows)
    return measure(command)


CASES: dict[str, Callable[[], object]] = {
    "help": lambda: measure("ood-run --help"),
    "list": lambda: measure("ood list"),
    "bare": lambda: measure("ood-run"),
    "office31_features": lambda: measure("ood prepare data=office31", OOD_CACHE="cold"),
    "office31_pair": lambda: warm("data=office31", "method=ostar"),
    "digits_pair": lambda: warm("data=digits", "method=ostar"),
    "one_more_job": one_more_job,
    "pacs_sweep": lambda: warm("data=pacs", f"method=erm search=mild post=diwa {JOBLIB}"),
    "averaging": averaging,
    "reviews_sweep": lambda: warm(
        "data=amazon_reviews", f"-m method=dann method.align_weight={WEIGHTS} post=dre"
    ),
    "inb": lambda: warm("data=mnist_by_digit", "method=inb"),
    "aub": lambda: warm("data=miniboone", "method=aub"),
    "imputation_reviews": lambda: warm("data=amazon_reviews_400", "method=imputation"),
    "coda": lambda: warm("data=lotka_volterra", "method=coda"),
    "dino": lambda: warm("data=wave", "method=dino"),
    "table_10k": lambda: on_tables(10_000, TABLE),
    "table_100k": lambda: on_tables(100_000, TABLE),
    "table_1m": lambda: on_tables(1_000_000, TABLE),
    "diagnose": lambda: on_tables(100_000, "ood diagnose a.csv b.csv --label y"),
    "large_ratio": lambda: measure("ood-run method=kulsif data=gaussian_mixtures data.rows=100000"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(CASES)}")
    names = parser.parse_args().cases or list(CASES)
    if unknown := set(names) - set(CASES):
        parser.error(f"no such case: {', '.join(unknown)}")
    for variable in {"OOD_DATA", "OOD_CACHE"} & os.environ.keys():
        os.environ[variable] = str(Path(os.environ[variable]).expanduser().absolute())
    failed = False
    for name in names:
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            try:
                shown = CASES[name]()
            except ChildProcessError as error:
                shown, failed = f"not measured: {error}", True
        print(f"{name:18} {shown}", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
