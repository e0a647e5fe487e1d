#!/usr/bin/env bash
# Usage: check_release.sh WHAT [VENV]
# Installs WHAT (a wheel, or a git URL) in a new environment, and uses it outside any checkout.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
environment=${2:-$work/venv}
"${PYTHON:-python3}" -m venv "$environment"
PATH="$(cd "$environment" && pwd)/bin:$PATH"
python -m pip install --quiet "$1"

cd "$work"
unset PYTHONPATH
export OOD_DATA="$work/data" OOD_CACHE="$work/cache" OOD_OFFLINE=1
python -c "import ood_runner, sys; assert ood_runner.__file__.startswith(sys.prefix)"
python -c "from sklearn.datasets import load_digits as d; d(as_frame=True).data.to_csv('new.csv')"

ood-run hydra.run.dir=run
ood-run -m method=dann budget=smoke trial=0,1 post=diwa,dre,ensemble,select hydra.sweep.dir=sweep
ls sweep/{diwa,dre,ensemble,select}/results.json
ood predict sweep/dre new.csv -o predictions.csv
test "$(wc -l < predictions.csv)" -eq "$(wc -l < new.csv)"
ood report run sweep -o report.html
grep -q 'data:image/png' report.html
echo "$1 works."
