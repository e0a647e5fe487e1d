"""What a user's own data set, model or method builds on. docs/extending.md has an example."""

from pydantic.dataclasses import dataclass as settings

from ood_runner.data.user_table import UserTable as TableData
from ood_runner.methods.classification.base import Encoded
from ood_runner.methods.classification.penalised import Penalised
from ood_runner.models.architectures import Architecture

__all__ = ["Architecture", "Encoded", "Penalised", "TableData", "settings"]
