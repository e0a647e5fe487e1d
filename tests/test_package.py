import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import made_up
import pytest

ROOT = Path(__file__).parents[1]


def test_the_wheel_is_whole_and_runs_from_any_folder(tmp_path):
    for name in ("ood_runner", "conf"):
        shutil.copytree(ROOT / name, tmp_path / "source" / name)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path / "source")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", "dist", "source"]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(Path("dist").glob("*.whl"))) as wheel:
        wheel.extractall("site")
        shipped = set(wheel.namelist())
    assert shipped >= {
        path.relative_to(ROOT).as_posix() for path in ROOT.glob("ood_runner/**/*.py")
    }
    assert shipped >= {
        f"ood_runner/{path.relative_to(ROOT).as_posix()}" for path in ROOT.glob("conf/**/*.yaml")
    }
    code = "import ood_runner.conf as c, ood_runner.cli.run as r; print(c.__file__); r.main()"
    shown = subprocess.check_output(
        [sys.executable, "-c", code, "budget=smoke", "plots=false", "hydra.run.dir=out"],
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        text=True,
    )
    assert shown.startswith(str(tmp_path / "site"))
    assert made_up.results(Path("out"))["method"] == "ostar"


@pytest.mark.parametrize(("module", "argument"), [("run", "--help"), ("tools", "list")])
def test_help_and_list_do_not_import_torch(module, argument):
    code = (
        "import atexit, sys; atexit.register(lambda: print('torch' in sys.modules));"
        f"from ood_runner.cli.{module} import main; main()"
    )
    shown = subprocess.check_output([sys.executable, "-c", code, argument], text=True)
    assert "ostar" in shown and shown.endswith("False\n")


def test_every_tuned_file_is_one_that_a_run_can_reach():
    recipes = {path.stem for path in ROOT.glob("conf/recipe/*/*.yaml")} | {"any_data"}
    for path in ROOT.glob("conf/tuned/*/*.yaml"):
        assert path.stem in recipes and (ROOT / f"conf/method/{path.parent.name}.yaml").exists()
