"""Methods on the data sets that they fit. `--everything` takes every pair, and not a sample."""

import math

import made_up
import made_up_sets
import pytest

from ood_runner.data.photo_catalogue import CATALOGUE
from ood_runner.errors import Unsupported
from ood_runner.runs.catalogue import descriptions, fitting_settings
from ood_runner.runs.training import Curves

METHODS, DATA = descriptions("method"), descriptions("data")
LACKING = ("half_digits", "amazon_reviews_400", "criteo")
FITTING = {data: [m for m in METHODS if fitting_settings(METHODS[m], DATA[data])] for data in DATA}
SIMULATED = ("shallow_water", "gray_scott", "navier_stokes", "navier_stokes_fields")  # slowly
PAPERS = {"ostar", "imputation", "erm", "dann", "kulsif", "coda", "dino", "aub", "inb"}
PAIRS = [
    pytest.param(
        method,
        data,
        marks=[pytest.mark.everything] * (method != own[turn % len(own)] or data in SIMULATED),
    )
    for turn, (data, own) in enumerate(FITTING.items())
    for method in own
]


@pytest.fixture
def overrides(method, data, request):
    typed = [f"method={method}", f"data={data}", *made_up_sets.write(data)]
    if setting := fitting_settings(METHODS[method], DATA[data])[0]:
        typed.append(f"data.setting={setting}")
    if data in (*CATALOGUE, "image_folder"):
        backbone = request.getfixturevalue("tiny_resnet")
        typed += ["model=resnet18", f"model.backbone={backbone}"]
    if method == "imputation" and data not in LACKING:
        pictures = data in (*CATALOGUE, "image_folder", "digits", "colored_mnist")
        typed.append(f"data.missing={'top' if pictures else 'first'}")
    if method != "imputation" and data in LACKING:
        typed.append("method.missing=ignore")
    return typed


@pytest.mark.parametrize(("method", "data"), PAIRS)
def test_a_fitting_pair_runs(run, overrides):
    try:
        metrics = made_up.metrics(run(*overrides))
    except Unsupported as reason:
        pytest.skip(str(reason))
    assert metrics and all(map(math.isfinite, metrics.values()))


@pytest.mark.everything
@pytest.mark.parametrize(("method", "data"), [p.values for p in PAIRS if p.values[0] in PAPERS])
def test_the_papers_protocol_takes_its_first_steps(run, overrides, monkeypatch):
    def stop(curves, trainer, method, *_):
        if method.step + 1 == min(3, method.steps):
            raise InterruptedError(f"finite: {bool(method.finite)}")

    monkeypatch.setattr(Curves, "on_train_batch_end", stop)
    with pytest.raises(InterruptedError, match="finite: True"):
        run(*overrides, "budget=paper", *["data.rows=200"] * ("data=digits" in overrides))
