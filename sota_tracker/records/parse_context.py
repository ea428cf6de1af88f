"""The inputs of parsing other than the document itself."""

from dataclasses import dataclass

from sota_tracker.records.definition import Definition
from sota_tracker.registry.registry import Registry


@dataclass(frozen=True, slots=True)
class ParseContext:
    registry: Registry  # without corrections, which never change stored claims
    pins: Definition
