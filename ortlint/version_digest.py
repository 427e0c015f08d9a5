"""Digests of the code that produces cached results, so that the results of another version are never used."""

import os
import sys
from functools import cache
from importlib.util import find_spec

from ortlint.cache import compute_digest, compute_key
from ortlint.errors import OrtlintError

_PACKAGE = os.path.dirname(os.path.realpath(__file__))


def compute_scanner_digest() -> bytes:
    stubs = os.path.join("frontend", "include")
    manifests = sorted(
        os.path.join(stubs, name) for name in os.listdir(os.path.join(_PACKAGE, stubs)) if name.endswith(".toml")
    )
    return compute_key(*map(_hash_component, ("cache.py", "project", "source", *manifests)), sys.version_info[:2])


def compute_frontend_digest() -> bytes:
    return compute_key(
        compute_scanner_digest(), *map(_hash_component, ("engine", "ir", "frontend")), _get_libclang_version()
    )


def compute_analysis_digest() -> bytes:
    """Includes the front end, which validates each `move-only-copy` hazard."""
    return compute_key(compute_frontend_digest(), *map(_hash_component, ("analysis", "models", "ownership.py")))


@cache
def _hash_component(component: str) -> bytes:
    top = os.path.join(_PACKAGE, component)
    paths = [top] if os.path.isfile(top) else []
    for directory, subdirectories, names in os.walk(top):
        subdirectories[:] = [name for name in subdirectories if name != "__pycache__"]
        paths += (os.path.join(directory, name) for name in names)
    if not paths:
        raise OrtlintError(f"the ortlint installation is incomplete: {top} is missing or empty")
    digests = {}
    for path in sorted(paths):
        with open(path, "rb", buffering=0) as file:
            digests[path.removeprefix(_PACKAGE).replace(os.sep, "/")] = compute_digest(file.readall())
    return compute_key(digests)


@cache
def _get_libclang_version() -> list[str]:
    """Return libclang's metadata directory names, which contain its version and are faster to get than the metadata."""
    spec = find_spec("clang")
    locations = spec.submodule_search_locations or [] if spec else []
    return sorted(
        name for location in locations for name in os.listdir(os.path.dirname(location)) if "libclang" in name
    )
