"""Applying stages to finished runs. Each group of members gives an ordinary run folder."""

import time
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import torch

from ood_runner import terminal
from ood_runner.errors import UserError
from ood_runner.files import digest, write_bytes
from ood_runner.models.storage import save_predictor
from ood_runner.post.members import Member, find_members, group
from ood_runner.post.stage import Stage
from ood_runner.report import summary
from ood_runner.runs.config import Config, build, to_yaml
from ood_runner.runs.devices import describe, main_device
from ood_runner.runs.folder import Results, RunFolder
from ood_runner.runs.tracking import tracked

IDENTITY = ".stage"  # a file that says which members and settings a stage's folder came from


def build_stages(config: Config) -> dict[str, Stage]:
    return {name: build(node, f"post.{name}") for name, node in config["post"].items()}


def run_stages(config: Config, sweeps: Sequence[Path], output: Path | None) -> None:
    """Write `<first sweep>/<stage>`, or `output`. One group's refusal does not stop the others."""
    stages, device = build_stages(config), main_device(config["trainer"])
    members, refusals = find_members(sweeps), []
    for name, stage in stages.items():
        settings = {name: config["post"][name]}
        path = output if output and len(stages) == 1 else (output or sweeps[0]) / name
        _make_way(path, identity(settings, members), move_aside=output is None)
        groups = group(members, stage.must_match)
        for label, found in groups.items():
            folder = RunFolder(
                path / label if len(groups) > 1 else path, config["plots"] is not False
            )
            try:
                stage.refuse(found, members)
                results = apply_stage(settings, found, folder, device, config["logger"])
                summary.show_run(results, folder.path)
            except UserError as refusal:
                refusals.append(f"post={name}: {refusal}")
    if refusals:
        raise UserError("\n".join(dict.fromkeys(refusals)))


def identity(settings: Config, members: Sequence[Member]) -> str:
    return digest(settings, sorted(member.identity for member in members))


def _make_way(path: Path, wanted: str, move_aside: bool) -> None:
    """Keep what other members or settings gave, but not where it could pass for the new result."""
    marker = path / IDENTITY
    if marker.is_file() and marker.read_text() == wanted:
        return
    if any(path.glob("results.json")) or any(path.glob("*/results.json")):
        if not move_aside:
            raise UserError(f"{path} holds other results. Choose another folder, or delete it.")
        names = (path.with_name(f"{path.name}.{number}") for number in count(1))
        aside = path.rename(next(name for name in names if not name.exists()))
        terminal.note(f"{path} came from other members or settings, and is now {aside}.")
    try:
        path.mkdir(parents=True, exist_ok=True)
        write_bytes(marker, wanted.encode())
    except OSError as error:
        raise UserError(
            f"Cannot write to {path}: {error.strerror}. hydra.run.dir= names another folder."
        ) from error


def apply_stage(
    settings: Config,
    members: Sequence[Member],
    folder: RunFolder,
    device: torch.device,
    logger: Config,
) -> Results:
    """Apply the one stage in `settings` to one group, unless the folder holds its result."""
    started = time.perf_counter()
    ((name, node),) = settings.items()
    with folder.claimed(wait=True), terminal.collecting() as warnings:
        if folder.finished and not folder.damaged_file():
            return folder.results()
        folder.results_file.unlink(missing_ok=True)
        # The logger is this command's: one that a member's config names is never built.
        config = members[0].config | {"post": settings, "logger": logger}
        config["runs"] = [str(member.folder.path.resolve()) for member in members]
        with (
            terminal.progress(f"Stage {name}"),
            tracked(config, folder, members[0].folder) as tracker,
        ):
            predictor, results = build(node, f"post.{name}").combine(members, folder, device)
            tracker.report(results["metrics"])
        write_bytes(folder.config_file, to_yaml(config).encode())
        save_predictor(predictor, folder.model_file)
        first = members[0].results
        inherited = ("data", "seed", "init_seed", "selection", "setting", "fingerprint")
        oracle = results.pop("oracle", False) or any(m.results["oracle"] for m in members)
        in_bfloat16 = [m.results["bfloat16"] for m in members if "bfloat16" in m.results]
        folder.finish(
            {
                "method": name,
                "stage": name,
                **{key: first[key] for key in inherited},
                "budget": "+".join(sorted({member.results["budget"] for member in members})),
                "oracle": oracle,
                **({"bfloat16": any(in_bfloat16)} if in_bfloat16 else {}),
                "members": [member.name for member in members],
                **results,
                "warnings": warnings,
                **describe(device),
                "seconds": round(time.perf_counter() - started, 2),
            }
        )
        return folder.results()
