"""From Hydra's composed config to checked, plain data, and from that to objects."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from hydra.utils import get_object
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ood_runner.errors import UserError
from ood_runner.runs import search

Config = dict[str, Any]

# How a run is shown, kept safe or followed up, as opposed to what it computes.
INCIDENTAL = ("logger", "plots", "checkpoint_seconds", "post", "runs")

OmegaConf.register_new_resolver(
    "case", lambda key, cases, default=None: cases.get(key, default), replace=True
)


def resolve(composed: DictConfig, overrides: list[str]) -> Config:
    """Everything that decides the run, with a search's draws made and paths absolute."""
    config: Any = OmegaConf.to_container(composed, resolve=True)
    config.pop("shared", None)
    ranges = config.pop("ranges", {})
    if config["search"]:
        pinned = {override.split("=")[0].lstrip("+") for override in overrides}
        search.draw(config, ranges.get(config["search"]["name"], {}), pinned)
        config["search"] = None
    for key in config["about"]["data"].get("paths", ()):
        value = config["data"].get(key)
        if value is None or (key == "target_labelled" and not isinstance(value, str)):
            continue
        path = Path(str(value)).expanduser().absolute()
        # Beside data.domain, the target may be a value of that column.
        if not (key == "target" and config["data"].get("domain") and not path.is_file()):
            config["data"][key] = str(path)
    return config


def essentials(config: Config) -> Config:
    """Two runs are the same run if these agree."""
    return {key: value for key, value in config.items() if key not in (*INCIDENTAL, "about")}


def _map_text(value: Any, old: str, new: str) -> Any:
    if isinstance(value, Mapping):
        return {key: _map_text(item, old, new) for key, item in value.items()}
    if isinstance(value, list):
        return [_map_text(item, old, new) for item in value]
    return value.replace(old, new) if isinstance(value, str) else value


def to_yaml(config: Config) -> str:
    """YAML that Hydra reads back as it was: a `${` in a user's text is not an interpolation."""
    return OmegaConf.to_yaml(_map_text(config, "${", r"\${"))


def read_config(path: Path) -> Config:
    """A stored config as data. Nothing in it is resolved or called."""
    try:
        config = _map_text(OmegaConf.to_container(OmegaConf.load(path)), r"\${", "${")
    except (OSError, yaml.YAMLError, OmegaConfBaseException, UnicodeDecodeError) as error:
        raise UserError(f"Cannot read {path}: {str(error).splitlines()[0]}") from error
    if not isinstance(config, dict) or not {"about", "data", "method"} <= config.keys():
        raise UserError(f"{path} is not the config of a run.")
    return config


@contextmanager
def blaming(section: str) -> Iterator[None]:
    """Turn a rejected argument into a message that names its config key."""
    from pydantic import ValidationError

    try:
        yield
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(str(part) for part in (section, *fault["loc"][:1]) if part != "")
        if fault["type"] in ("unexpected_keyword_argument", "extra_forbidden"):
            raise UserError(f"{key} is not a setting of this {section or 'run'}.") from error
        reason = fault["msg"].removeprefix("Value error, ")
        raise UserError(f"{key}={fault['input']} is not valid: {reason}.") from error


def build(node: Config, section: str, **arguments: Any) -> Any:
    """Call a config node's `_target_` with its settings, and with arguments that are not data."""
    settings = {key: value for key, value in node.items() if key not in ("_target_", "name")}
    try:
        target = get_object(node["_target_"])
    except ImportError as error:
        raise UserError(f"{section}._target_: {str(error).splitlines()[0]}") from error
    with blaming(section):
        return target(**settings, **arguments)
