"""Reads TOML files into models, with errors that name the file and the key."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

lazy from pydantic import BaseModel, ValidationError

from sota_tracker.errors import SotaError

Model = TypeVar("Model", bound="BaseModel")


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(path.read_bytes(), path)


def parse_toml(content: bytes, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise SotaError(f"{path} is not UTF-8 text. Save it as UTF-8 and run again.") from None
    except tomllib.TOMLDecodeError as error:
        raise SotaError(f"{path} is not valid TOML: {error}. Fix it and run again.") from None


def validate_model[Model: "BaseModel"](model: type[Model], values: object, origin: object) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, fault['loc']))}: "
            + ("unknown key" if fault["type"] == "extra_forbidden" else fault["msg"])
            for fault in error.errors()[:5]
        ]
        raise SotaError(f"{origin}: {'; '.join(faults)}. Fix it and run again.") from None
