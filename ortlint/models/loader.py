"""Reads and validates model files."""

import re
import tomllib
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec

from ortlint.errors import OrtlintError
from ortlint.models.contracts import Contract, ContractModel, Encoding, decode_operand
from ortlint.models.effects import parse_effect
from ortlint.models.library import CallModel, Models
from ortlint.models.schema import FORMAT, ModelFile, ObjectKind, TypeModel

BUILT_IN_DIRECTORY = Path(__file__).parent / "data"

_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")
_SIGNATURE = re.compile(r"((?:operator\(\)|[^(){}])+)(?:\((.*)\))?")


def load_models(user_files: Sequence[Path] = ()) -> Models:
    """Load the built-in models, then `user_files`, which take precedence."""
    models = Models()
    for path in sorted(BUILT_IN_DIRECTORY.glob("*.toml")):
        _add_model_file(models, path, _read_model_file(path))
    for path in user_files:
        file = _read_model_file(path)
        _add_model_file(models, path, file)
        validate_model_file(models, path, file)
    return models


def load_user_models(user_files: Sequence[Path]) -> Models:
    """Load `user_files` without the built-in models."""
    models = Models()
    for path in user_files:
        _add_model_file(models, path, _read_model_file(path))
    return models


def list_unmatched_entries(user_files: Sequence[Path], type_names: Set[str], callee_names: Set[str]) -> list[str]:
    """Describe the entries of `user_files` that match none of `type_names` or `callee_names`."""
    types, unmatched = load_models(user_files).types, []
    for path in user_files:
        file = _read_model_file(path)
        unmatched += [f'{path.name}: types."{key}"' for key in file.types if type_names.isdisjoint(expand_braces(key))]
        for key in file.calls:
            models = Models(types=types)
            _add_model_file(models, path, ModelFile(calls={key: []}))
            if not any(map(models.get_overloads, callee_names)):
                unmatched.append(f'{path.name}: calls."{key}"')
    return unmatched


def list_tracked_names(user_files: Sequence[Path]) -> frozenset[str]:
    """Return the namespaces, classes and free functions that those of `user_files` with `tracked = true` describe."""
    models = Models()
    for path in user_files:
        if (file := _read_model_file(path)).tracked:
            _add_model_file(models, path, file)
    # A method's name says nothing about its class, which the code has to name somewhere.
    names = {scope if (scope := name.rpartition("::")[0]) in models.types else name for name in models.calls}
    return frozenset(part for name in (*names, *models.types) for part in name.split("::") if part.isidentifier())


def expand_braces(key: str) -> list[str]:
    """Expand the brace alternatives in `key`: `a{b,c}` gives `ab` and `ac`."""
    match = _ALTERNATIVES.search(key)
    if not match:
        return [key]
    head, tails = key[: match.start()], expand_braces(key[match.end() :])
    return [
        name for choice in match[1].split(",") for tail in tails for name in expand_braces(head + choice.strip() + tail)
    ]


def validate_model_file(models: Models, path: Path, file: ModelFile) -> None:
    """Validate the effects in `file`, which are otherwise parsed lazily, and the references between its tables."""
    for key, value in file.types.items():
        with _add_error_context(path, "types", key):
            _require_kind(models, msgspec.convert(value, TypeModel).object)
    for key, value in file.calls.items():
        with _add_error_context(path, "calls", key):
            for line in _get_effect_lines(value):
                _require_kind(models, parse_effect(line).kind)
    for key, value in file.contracts.items():
        with _add_error_context(path, "contracts", key):
            contract = msgspec.convert(value, Contract, dec_hook=decode_operand)
            for table in (contract.tensor, contract.view):
                if table and table.encoding not in models.encodings:
                    raise ValueError(f"`{table.encoding}` is not in any [encodings] table")


def _require_kind(models: Models, kind: str) -> None:
    if kind and kind not in models.objects:
        raise ValueError(f"`{kind}` is not in any [objects] table")


@contextmanager
def _add_error_context(path: Path, table: str, key: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, msgspec.ValidationError) as error:
        raise OrtlintError(f'{path}: {table}."{key}": {error}') from None


def _read_model_file(path: Path) -> ModelFile:
    try:
        file = msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), ModelFile)
    except OSError as error:
        raise OrtlintError(f"cannot read the model file {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise OrtlintError(f"{path}: TOML must be saved as UTF-8") from None
    except (ValueError, msgspec.ValidationError) as error:
        raise OrtlintError(f"{path}: {error}") from None
    if file.format != FORMAT:
        raise OrtlintError(f"{path}: format: this ortlint reads model format {FORMAT}, not {file.format}")
    return file


def _get_effect_lines(value: object) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else msgspec.convert(value, tuple[str, ...])


def _add_model_file(models: Models, path: Path, file: ModelFile) -> None:
    for key, value in file.objects.items():
        with _add_error_context(path, "objects", key):
            kind = msgspec.convert(value, ObjectKind)
        for name in expand_braces(key):
            release = kind.release.replace("*", name.removeprefix(key.partition("{")[0]))
            models.objects[name] = msgspec.structs.replace(kind, name=name, release=release, tracked=file.tracked)
    for key, value in file.types.items():
        with _add_error_context(path, "types", key):
            models.types.update(dict.fromkeys(expand_braces(key), msgspec.convert(value, TypeModel)))
    added: dict[str, list[CallModel]] = {}
    for key, value in file.calls.items():
        with _add_error_context(path, "calls", key):
            lines = _get_effect_lines(value)
            for signature in expand_braces(key):
                name, pattern = _parse_signature(signature)
                added.setdefault(name, []).append(CallModel(pattern, lines, file.tracked, file.unless_defined))
    for name, overloads in added.items():
        models.calls[name] = overloads + models.calls.get(name, [])
    _add_contracts(models, path, file)


def _add_contracts(models: Models, path: Path, file: ModelFile) -> None:
    for key, value in file.element_sizes.items():
        with _add_error_context(path, "element-sizes", key):
            size = msgspec.convert(value, Annotated[int, msgspec.Meta(gt=0)])
        models.element_sizes.update(dict.fromkeys(expand_braces(key), size))
    for key, value in file.encodings.items():
        with _add_error_context(path, "encodings", key):
            models.encodings[key] = msgspec.convert(value, Encoding)
    added: dict[str, list[ContractModel]] = {}
    for key, value in file.contracts.items():
        with _add_error_context(path, "contracts", key):
            contract = msgspec.convert(value, Contract, dec_hook=decode_operand)
            for name, pattern in map(_parse_signature, dict.fromkeys(expand_braces(key))):
                added.setdefault(name, []).append(ContractModel(pattern, contract))
    for name, overloads in added.items():
        models.contracts[name] = overloads + models.contracts.get(name, [])
        # Only a modelled call is checked. A body is checked at the library calls that it makes.
        if path.parent != BUILT_IN_DIRECTORY and not models.has_call_model(name):
            models.calls[name] = [CallModel(None, (), file.tracked, unless_defined=True)]


def _parse_signature(text: str) -> tuple[str, tuple[str, ...] | None]:
    match = _SIGNATURE.fullmatch(text)
    if not match:
        raise ValueError("expected a qualified name, optionally followed by (parameters)")
    name, parameters = match.groups()
    if parameters is None:
        return name.strip(), None
    return name.strip(), tuple(filter(None, map(str.strip, parameters.split(","))))
