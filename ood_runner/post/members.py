"""The finished runs that a stage works on, and how they fall into groups."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ood_runner import terminal
from ood_runner.errors import UserError, listing
from ood_runner.files import digest
from ood_runner.runs.config import Config, build, essentials, read_config
from ood_runner.runs.folder import Results, RunFolder
from ood_runner.runs.sweep import JOB_NUMBER
from ood_runner.trust import own_class


@dataclass(frozen=True)
class Member:
    folder: RunFolder
    results: Results
    config: Config

    @classmethod
    def read(cls, path: Path) -> "Member":
        folder = RunFolder(path)
        if damaged := folder.damaged_file():
            raise UserError(
                f"{damaged} is missing or damaged. Run its sweep again, which repeats this job "
                "alone, or remove the job's folder."
            )
        return cls(folder, folder.results(), read_config(folder.config_file))

    @property
    def name(self) -> str:
        return "/".join(self.folder.path.resolve().parts[-2:])

    @property
    def problem(self) -> str:
        return self.config["about"]["method"]["problem"]

    @property
    def identity(self) -> str:
        """The same wherever the folder is moved."""
        return digest(essentials(self.config), self.results["fingerprint"], self.results["metrics"])

    def trait(self, name: str) -> Any:
        """What must agree between members: their data, split, architecture or initialisation."""
        results, data = self.results, self.config["data"]
        # Domains are compared by the names that the run resolved, and files by their content.
        settings = {k: v for k, v in data.items() if k not in ("source", "target", "views")}
        return {
            "data": (settings, results.get("sources"), results.get("target_fingerprint")),
            "split": (results["seed"], results["fingerprint"]),
            "architecture": self.config.get("model"),
            "initialisation": results.get("initialisation"),
        }[name]

    def require_same_data(self, fingerprint: str) -> None:
        if fingerprint != self.results["fingerprint"]:
            raise UserError(f"The data has changed since {self.folder.path} was run.")

    def data(self, **changes: Any) -> Any:
        """The member's data set. A stored config may be a stranger's, so its class is checked."""
        from ood_runner.data.known import DATA_SETS

        node = self.config["data"] | changes
        if node.get("_target_") not in DATA_SETS:
            from ood_runner.data.classification import ClassificationData

            own_class(str(node.get("_target_")), ClassificationData)  # type: ignore[type-abstract]
        return build(node, "data")


def find_members(paths: Sequence[Path]) -> list[Member]:
    """The finished runs among these folders and their children, without stages' own results."""
    finished, unfinished = {}, []
    for path in paths:
        if not path.is_dir():
            raise UserError(f"There is no folder {path}.")
        children = sorted(path.iterdir(), key=lambda child: (len(child.name), child.name))
        for candidate in [path] if RunFolder(path).finished else children:
            folder = RunFolder(candidate)
            if folder.finished and not folder.error_file.exists():
                if "stage" not in folder.results():
                    finished[candidate.resolve()] = candidate
            elif (candidate / JOB_NUMBER).exists() or folder.checkpoint_file.exists():
                unfinished.append(candidate)
    if unfinished:
        terminal.warn(f"Left out, since their last attempt did not finish: {listing(unfinished)}.")
    if not finished:
        raise UserError(f"There is no finished run in {listing(paths)}.")
    members = [Member.read(path) for path in finished.values()]
    return list({member.identity: member for member in members}.values())  # a copy counts once


def group(members: Sequence[Member], traits: Sequence[str]) -> dict[str, list[Member]]:
    """Members that agree in all these traits, under folder names that say how the groups differ."""
    groups = defaultdict(list)
    for member in members:
        groups[digest([member.trait(name) for name in traits])].append(member)
    labels = [_labels(found) for found in groups.values()]
    differing = [key for key in labels[0] if len({label[key] for label in labels}) > 1]
    names = ["-".join(filter(None, (label[key] for key in differing))) for label in labels]
    return {
        name if name and names.count(name) == 1 else f"{name}-{key[:6]}".lstrip("-"): found
        for name, (key, found) in zip(names, groups.items(), strict=True)
    }


def _labels(members: Sequence[Member]) -> dict[str, str]:
    """The settings that all these members share, as parts of a file name."""

    def of(member: Member) -> dict[str, object]:
        results = member.results
        return {
            "data": results["data"],
            "source": "+".join(results["sources"]) if len(results.get("sources", "")) == 1 else "",
            "target": results.get("target", ""),
            "model": member.config.get("model", {}).get("name", ""),
            "seed": f"seed{results['seed']}",
            "init": f"init{results['init_seed']}" * (results["init_seed"] != results["seed"]),
            "start": member.config["method"].get("init", ""),
        }

    first, *others = map(of, members)
    shared = {k: v if all(other[k] == v for other in others) else "" for k, v in first.items()}
    return {key: re.sub(r"[^\w+-]", "_", str(value)) for key, value in shared.items()}
