"""Each family's main job beside its published loop, at the usual size and at ten times that."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from measuring import SCRIPTS, measure, prepared
from PIL import Image


def arrays(rows: tuple[int, int], columns: int, classes: int) -> str:
    """Stand-in features, of which the last few tell the classes apart."""
    rng = np.random.default_rng(0)
    for shift, (name, count) in enumerate(zip("ab", rows, strict=True)):
        labels, values = (
            rng.integers(classes, size=count),
            rng.standard_normal((count, columns), "f"),
        )
        values[np.arange(count), -1 - labels] += 3
        np.savez(name, x=values + shift / 10, y=labels)
    return "data=arrays data.source=a.npz data.target=b.npz"


def resnets(members: int) -> str:
    """Copies of one briefly trained ResNet-50: time and memory do not depend on the values."""
    rng = np.random.default_rng(0)
    for path in (Path(f"{side}/{n % 3}/{n}.png") for side in "ab" for n in range(60)):
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(rng.integers(256, size=(56, 56, 3), dtype=np.uint8)).save(path)
    measure(
        "ood-run method=erm data=image_folder data.source=a data.target=b budget=smoke plots=false "
        "method.steps=1 model=resnet50_full model.backbone=resnet50.a1_in1k hydra.run.dir=s/0"
    )
    config = Path("s/0/config.yaml").read_text(encoding="utf-8")
    for trial in range(1, members):
        shutil.copytree("s/0", f"s/{trial}", copy_function=os.link)
        path = Path(f"s/{trial}/config.yaml")
        path.unlink()
        path.write_text(config.replace("\ntrial: 0", f"\ntrial: {trial}"), encoding="utf-8")
    return "post=diwa runs=s post.diwa.analysis=false"


JOBS: dict[str, Callable[[int], str]] = {
    "ostar": lambda scale: (
        f"method=ostar {arrays((1900 * scale, 500 * scale), 2048, 31)} data.task=classification "
        "model.hidden=[256] method.steps=200 method.pretrain=0.25 method.late_from=0.25"
    ),
    "imputation": lambda scale: (
        f"method=imputation {arrays((2000 * scale,) * 2, 400, 2)} data.missing=first "
        "model.hidden=[] model.latent=32 method.steps=300 method.batch_size=128 method.pretrain=0"
    ),
    "diwa": lambda scale: resnets(20 * scale),
    "dre": lambda scale: f"method=kulsif data=gaussian_mixtures data.rows={2000 * scale}",
    "coda": lambda scale: prepared(
        f"method=coda data=lotka_volterra data.train_trajectories={4 * scale}"
    ),
    "dino": lambda scale: prepared(f"method=dino data=wave data.observed={0.05 * scale}"),
    "inb": lambda scale: f"method=inb {arrays((6430 * scale,) * 2, 784, 2)} selection=last",
}


def beside_plain(family: str, scale: int) -> str:
    ours = measure(f"ood-run {JOBS[family](scale)} plots=false")
    plain = measure(f"python -m plain {family} {scale}", PYTHONPATH=SCRIPTS)
    return f"{ours}; the plain loop, projected: {plain._replace(seconds=float(plain.last_line))}"
