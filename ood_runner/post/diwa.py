"""`post=diwa`: Ramé, Kirchmeyer et al., Diverse Weight Averaging for OOD Generalization."""

from collections.abc import Sequence
from typing import Literal

import torch
from pydantic.dataclasses import dataclass

from ood_runner import terminal
from ood_runner.data.classification import Fraction
from ood_runner.errors import Count, Positive, UserError, listing
from ood_runner.models.averaging import snapshot
from ood_runner.models.classifier import Classifier
from ood_runner.post.classifiers import Classifiers
from ood_runner.post.diwa_analysis import analyse
from ood_runner.post.last_layer import retrain_last_layer
from ood_runner.post.members import Member
from ood_runner.post.soup import Soup
from ood_runner.post.stage import Stage
from ood_runner.runs import evaluation
from ood_runner.runs.folder import Results, RunFolder

ROUNDING = 1e-6


@dataclass(frozen=True, kw_only=True)
class DiWA(Stage):
    rule: Literal["uniform", "restricted"] = "uniform"
    target_labelled: Count | Fraction | str | None = None
    anchor_weight: Positive = 1.0
    analysis: bool = True
    analysis_rows: Count = 400

    @property
    def must_match(self) -> tuple[str, ...]:
        compares_validation = self.rule == "restricted"
        return ("data", "architecture", "initialisation", *["split"] * compares_validation)

    def refuse(self, group: Sequence[Member], everyone: Sequence[Member]) -> None:
        if len(group) > 1:
            return
        (alone,) = group
        if len(everyone) == 1:
            raise UserError(f"{alone.folder.path} is the only member, and an average needs two.")
        gaps = [
            [name for name in self.must_match if other.trait(name) != alone.trait(name)]
            for other in everyone
            if other is not alone
        ]
        nearest = min(gaps, key=len)
        advice = " Sweep over trial, or fix init_seed." if "initialisation" in nearest else ""
        raise UserError(
            f"{alone.folder.path} (seed {alone.results['seed']}, init_seed "
            f"{alone.results['init_seed']}) was not averaged: no other member shares its "
            f"{listing(nearest)}.{advice}"
        )

    def combine(
        self, members: Sequence[Member], folder: RunFolder, device: torch.device
    ) -> tuple[Classifier, Results]:
        pool = Classifiers(members, self.target_labelled)
        soup = Soup(pool, device)
        used = restricted(soup, pool.ranked()) if self.rule == "restricted" else list(members)
        studied = self.analysis and not pool.split.quantity  # its measures are of classes
        extras = analyse(soup, pool, used, folder, self.analysis_rows) if studied else {}
        soup.average(used)
        if soup.split.target_labelled:
            retrain_last_layer(soup.network, soup.split.target_labelled, self.anchor_weight)
        results = pool.conclude(evaluation.Outputs.of(soup.network, soup.split), folder, used)
        if pool.labelled:
            ensemble = evaluation.target_score(pool.mean_outputs().target, pool.split)
            results["metrics"][f"ensemble/target_{pool.metric}"] = ensemble
        results["metrics"] |= {"members/averaged": len(used), **extras}
        # A last layer retrained for the target may rightly do worse on the source.
        if not soup.split.target_labelled:
            warn_if_below_members(pool, results["metrics"])
        return soup.network, results | {"rule": self.rule}


def warn_if_below_members(pool: Classifiers, metrics: dict[str, float]) -> None:
    """The label-free sign that the members do not lie in one basin of the loss."""
    name = f"source/{pool.metric}"
    if name not in metrics:
        return
    worst = pool.ranked()[-1]
    if evaluation.merit(metrics[name], pool.split) >= pool.source_merit(worst) - ROUNDING:
        return
    terminal.warn(
        f"The average's {name} is {metrics[name]:.4g}, worse than every member's (at worst "
        f"{worst.results['metrics'][name]:.4g}). Members that train far from their start may not "
        "average well: try post.diwa.rule=restricted, or a lower method.lr."
    )


def restricted(soup: Soup, ranked: Sequence[Member]) -> list[Member]:
    """Algorithm 5.1: from the best down, keep each that does not lower validation accuracy."""
    used: list[Member] = []
    best = float("-inf")
    for member in terminal.track(ranked, "Restricted selection"):
        before = snapshot(soup.network)
        soup.add(member, 1 / (len(used) + 1))
        if used:
            soup.settle()
        score = evaluation.validation_merit(soup.network, soup.split)
        if score >= best:
            used, best = [*used, member], score
        else:
            soup.network.load_state_dict(before)
        del before  # or two copies would be alive during the next snapshot
    return used
