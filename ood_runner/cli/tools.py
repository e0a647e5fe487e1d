"""`ood`: what is not one experiment."""

import argparse
import sys
from pathlib import Path

from ood_runner import __version__, terminal
from ood_runner.cli.faults import exit_with
from ood_runner.errors import UserError
from ood_runner.runs import catalogue


def _list(arguments: argparse.Namespace) -> bool:
    from ood_runner.report.listing import show_catalogue

    show_catalogue()
    return True


def _prepare(arguments: argparse.Namespace) -> bool:
    from ood_runner.runs.compose import compose_run, expand
    from ood_runner.runs.devices import main_device
    from ood_runner.runs.execute import open_problem
    from ood_runner.runs.overrides import rewrite

    arguments.overrides[:] = [rewrite(text, sweeping=True) for text in arguments.overrides]
    for overrides in expand(arguments.overrides):
        config = compose_run(overrides)
        if not any(text.startswith("method=") for text in overrides):
            fitting = catalogue.fitting_methods(
                config["about"]["data"], config["data"].get("setting", "")
            )
            if fitting and config["method"]["name"] not in fitting:
                usual = "erm" if "erm" in fitting else fitting[0]
                config = compose_run([*overrides, f"method={usual}"])
        catalogue.check_fit(config)
        open_problem(config).prepare_all(main_device(config["trainer"]))
        terminal.out.print(f"Ready: {' '.join(overrides)}", soft_wrap=True)
    return True


def _predict(arguments: argparse.Namespace) -> bool:
    from ood_runner.report.spreadsheet import stream_csv, write_csv
    from ood_runner.runs.predict import LoadedRun

    output = arguments.output
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise UserError(f"Cannot write {output}: -o takes a file in a folder that exists.")
    if output and output.resolve() == arguments.input.resolve():
        raise UserError(f"-o {output} would overwrite the input.")
    predictions = LoadedRun(arguments.run).predict(arguments.input)
    if output:
        write_csv([predictions], output)
        terminal.note(f"Wrote {len(predictions)} predictions to {output}")
    else:
        stream_csv([predictions], sys.stdout)
    return True


def _table(arguments: argparse.Namespace) -> bool:
    from ood_runner.tables.make import make_tables

    names = ("budget", "output", "seeds", "only", "jobs", "overrides")
    return make_tables(arguments.name, **{name: getattr(arguments, name) for name in names})


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "ood", description="Experiments run with ood-run; the rest is here."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("list", help="methods, data sets, and which fit together")
    command.set_defaults(command=_list)

    command = commands.add_parser("prepare", help="download and cache now, for offline nodes")
    command.add_argument("overrides", nargs="+", metavar="KEY=VALUE", help="as for ood-run")
    command.set_defaults(command=_prepare)

    command = commands.add_parser("predict", help="apply a finished run to new data")
    command.add_argument("run", type=_path, help="a run's or a stage's folder")
    command.add_argument("input", type=_path, help="a CSV or NetCDF file, or images")
    command.add_argument("-o", "--output", type=_path, help="a CSV file; else standard output")
    command.set_defaults(command=_predict)

    command = commands.add_parser("table", help="run a paper's tables for the data present")
    command.add_argument("name", help="a file in conf/table, or the start of several, as 'ostar'")
    command.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="added to every run")
    command.add_argument("--budget", default="laptop", choices=catalogue.options("budget"))
    command.add_argument("--output", type=_path, default="outputs/tables", metavar="FOLDER")
    command.add_argument("--seeds", type=int, default=3, help="how many, from 0 (default: 3)")
    command.add_argument("--jobs", type=int, default=1, help="runs at a time (default: 1)")
    command.add_argument(
        "--only", default="", metavar="REGEX", help="run only the cells whose 'row | column' match"
    )
    command.set_defaults(command=_table)
    return parser


def main() -> None:
    parser = _parser()
    arguments, rest = parser.parse_known_args()
    if rest and not (hasattr(arguments, "overrides") and all("=" in text for text in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    overrides = getattr(arguments, "overrides", [])
    overrides += rest  # argparse leaves over those that follow a flag
    exit_with(lambda: arguments.command(arguments), overrides)
