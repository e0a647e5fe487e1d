"""What every classification data set yields, and how its domains are split."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Literal
from zlib import crc32

import numpy as np
from annotated_types import Ge, Lt
from pydantic.dataclasses import dataclass as settings

from ood_runner.data.missing import BlankedRows, Missing, find_block
from ood_runner.data.rows import UNLABELLED, Domain, Rows, array_digest
from ood_runner.errors import Count, Natural, Share, UserError
from ood_runner.files import digest
from ood_runner.models.inputs import Inputs
from ood_runner.models.missing import Block, Rule

Fraction = Annotated[float, Ge(0), Lt(1)]


@dataclass(frozen=True)
class Domains:
    """A data set as it was read. `spare` rows of a source, if any, serve as its validation set."""

    classes: list[str]
    inputs: Inputs
    sources: list[Domain]
    target: Domain
    spare: list[Domain] | None = None
    unlabelled: Domain | None = None  # what training sees of the target, if not the scored rows


@dataclass(frozen=True)
class Split:
    classes: list[str]
    inputs: Inputs
    train: list[Domain]
    validation: list[Domain]
    target: Domain  # unlabelled in training, and scored afterwards
    target_labelled: Domain | None  # given for training, and never scored
    fingerprint: str  # of the rows read, whichever side of the split they fell on
    target_fingerprint: str  # of the rows that are scored
    unlabelled: Domain | None = None
    block: Block | None = None  # blank in the target, and in validation so that it is alike
    complements: tuple[Domain, ...] = ()  # the block alone, of each domain in `train`

    @property
    def training_domains(self) -> list[Domain]:
        return self.train + ([self.target_labelled] if self.target_labelled else [])

    def with_rows(self, convert: Callable[[Rows], Rows]) -> "Split":
        def change(domain: Domain) -> Domain:
            return replace(domain, rows=convert(domain.rows))

        return replace(
            self,
            train=[change(domain) for domain in self.train],
            validation=[change(domain) for domain in self.validation],
            target=change(self.target),
            target_labelled=change(self.target_labelled) if self.target_labelled else None,
            unlabelled=change(self.unlabelled) if self.unlabelled else None,
            complements=tuple(map(change, self.complements)),
        )

    def under(self, rule: Rule | None) -> "Split":
        """With the sources as a model that follows this rule sees them."""
        if not (block := self.block) or rule not in ("ignore", "latent"):
            return self

        def blanked(the_rest: bool) -> list[Domain]:
            return [replace(d, rows=BlankedRows(d.rows, block, True, the_rest)) for d in self.train]

        complements = tuple(blanked(True)) if rule == "latent" else ()
        return replace(self, train=blanked(False), complements=complements)


def domain_rng(seed: int, name: str, purpose: str) -> np.random.Generator:
    """A stream that no other domain, and no other use of the seed, can disturb."""
    return np.random.default_rng([seed, crc32(name.encode()), crc32(purpose.encode())])


@settings(kw_only=True, config={"extra": "forbid", "coerce_numbers_to_str": True})
class ClassificationData(ABC):
    setting: Literal["adaptation", "generalization"] = "adaptation"
    validation: Fraction = 0.1
    target_labelled: Count | Fraction | None = None  # a number of rows, or a share of the target
    views: Natural = 0  # augmented copies of each training image that a frozen trunk caches
    missing: Missing = None  # a side of the image, or columns, that the target lacks
    missing_share: Share = 0.5

    @abstractmethod
    def read(self, seed: int) -> Domains: ...

    def present(self) -> bool:
        """Whether `read` needs no download."""
        return True

    def covering(self) -> "list[ClassificationData]":
        """Variants of these settings that between them read all that any pair of domains would."""
        return [self]

    def split(self, seed: int) -> Split:
        domains = self.read(seed)
        if len(domains.classes) < 2:
            raise UserError(f"The source has one class only, '{domains.classes[0]}'.")
        if domains.spare:
            train, validation = domains.sources, domains.spare
        else:
            held = [self._held_out(domain, seed) for domain in domains.sources]
            train = [d.subset(~mask) for d, mask in zip(domains.sources, held, strict=True)]
            validation = [d.subset(mask) for d, mask in zip(domains.sources, held, strict=True)]
        given = self._given_rows(domains.target, seed)
        content = [
            (domain.rows.fingerprint, array_digest(domain.index, domain.labels))
            for domain in (*domains.sources, domains.target)
        ]
        block = find_block(self.missing, self.missing_share, domains.inputs)

        def lacking(domain: Domain) -> Domain:
            return replace(domain, rows=BlankedRows(domain.rows, block, False)) if block else domain

        target = lacking(domains.target)
        return Split(
            domains.classes,
            domains.inputs,
            train,
            [lacking(domain) for domain in validation if len(domain)],
            target.subset(~given),
            target.subset(given) if given.any() else None,
            digest(domains.classes, content),
            digest(domains.classes, content[-1], array_digest(given)),
            lacking(domains.unlabelled) if domains.unlabelled else None,
            block,
        )

    def _held_out(self, domain: Domain, seed: int) -> np.ndarray:
        """DomainBed's plain shuffle or, when adapting, a share of each large enough class."""
        order = domain_rng(seed, domain.name, "validation").permutation(len(domain))
        groups = [order]
        if self.setting == "adaptation":
            groups = [order[domain.labels[order] == label] for label in np.unique(domain.labels)]
        held = np.zeros(len(domain), bool)
        for group in groups:
            held[group[: int(self.validation * len(group))]] = True
        return held

    def _given_rows(self, target: Domain, seed: int) -> np.ndarray:
        given = np.zeros(len(target), bool)
        if amount := self.target_labelled:
            count = int(amount) if amount >= 1 else round(amount * len(target))
            labelled = np.flatnonzero(target.labels != UNLABELLED)
            if not 0 < count <= min(len(labelled), len(target) - 1):
                raise UserError(
                    f"data.target_labelled={amount} asks for {count} of the target's "
                    f"{len(target)} rows. {len(labelled)} have a label, and one must be left."
                )
            given[domain_rng(seed, target.name, "labelled").permutation(labelled)[:count]] = True
        return given
