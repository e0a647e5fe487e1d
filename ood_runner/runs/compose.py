"""Composing configs outside the Hydra app: for tables, `ood prepare` and tests."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from hydra import compose, initialize_config_module
from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import DictConfig, OmegaConf

from ood_runner.runs.config import Config, resolve


@lru_cache(maxsize=64)  # Hydra takes a good part of a second
def _compose(overrides: tuple[str, ...]) -> DictConfig:
    with initialize_config_module("ood_runner.conf", version_base="1.3"):
        return compose("config", list(overrides))


def compose_plain(overrides: Sequence[str]) -> Any:
    return OmegaConf.to_container(_compose(tuple(overrides)))


def compose_run(overrides: Sequence[str]) -> Config:
    return resolve(_compose(tuple(overrides)), list(overrides))


def expand(overrides: Sequence[str], loader: Any = None) -> list[list[str]]:
    """The jobs of a grid, in the order in which Hydra numbers them."""
    parsed = OverridesParser.create(loader).parse_overrides(list(overrides))
    return BasicSweeper.split_arguments(parsed, None)[0]
