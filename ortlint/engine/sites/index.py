"""The sites of each project file, cached until a file that the scanner read changes."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from msgspec import Struct

from ortlint import version_digest
from ortlint.cache import DiskCache, compute_key
from ortlint.engine import tasks
from ortlint.engine.run_cache import compute_models_key
from ortlint.engine.sites.scanner import Site, SiteScanner, SourceCode
from ortlint.errors import OrtlintError
from ortlint.models.sites import SiteSignatures, find_release_names
from ortlint.project.index.ort_detection import CXX_NAMESPACE
from ortlint.project.project import Project
from ortlint.source.decoding import decode_source


class _CacheEntry(Struct, frozen=True, array_like=True):
    """`headers` has the digest of each header that the scanner read, by name."""

    sites: list[Site]
    headers: dict[str, bytes]


class _ModelNames(Struct, frozen=True, array_like=True):
    signatures: SiteSignatures
    releases: frozenset[str]


class SiteIndex:
    def __init__(self, project: Project, disk_cache: DiskCache) -> None:
        self._project, self._disk_cache = project, disk_cache
        self._models_key = compute_models_key(project)
        self._version_key = compute_key("sites", version_digest.compute_analysis_digest(), self._models_key)
        self._load_source = cache(self._read_source)
        self.find_sites = cache(self._find_sites)
        self.manages_ownership = cache(self._manages_ownership)

    def _manages_ownership(self, path: str) -> bool:
        """Return True if `path` has a site, frees a handle or names the C++ API, whose objects free theirs.

        A file that only passes handles on matters as a client does.
        """
        project = self._project
        if not project.dependencies.is_ort_file(path):
            return False
        identifiers = project.files.get_symbol_index(path).get_identifiers()
        return (
            CXX_NAMESPACE in identifiers
            or not self._model_names.releases.isdisjoint(identifiers)
            or bool(project.dependencies.list_ort_aliases(path) or self.find_sites(path))
        )

    def _find_sites(self, path: str) -> list[Site]:
        project, files = self._project, self._project.files
        key = compute_key(self._version_key, project.get_name(path), files.get_digest(path))
        entry = self._disk_cache.load(key, _CacheEntry)
        if entry and (not entry.headers or entry.headers == self._get_header_digests(path)):
            return entry.sites
        headers: dict[str, bytes] = {}

        def load_headers() -> Sequence[SourceCode]:
            headers.update(self._get_header_digests(path))
            paths = map(project.get_path, headers)
            return [self._load_source(it) for it in paths if it != path and not files.scan_file(it).skip_reason]

        sites = SiteScanner(self._load_source(path), self._model_names.signatures, load_headers).find_sites()
        if files.is_unchanged([path, *map(project.get_path, headers)]):
            self._disk_cache.save(key, _CacheEntry(sites, headers))
        return sites

    def _get_header_digests(self, path: str) -> dict[str, bytes]:
        """Include `path` itself, so that the result is never empty."""
        project = self._project
        paths = (it for it in project.graph.get_closure(path) if it in project.project_files)
        return {project.get_name(it): project.files.get_digest(it) for it in paths}

    @cached_property
    def _model_names(self) -> _ModelNames:
        """Cached on disk, since only workers need to load the models otherwise."""
        if (names := self._disk_cache.load(self._version_key, _ModelNames)) is None:
            models = tasks.load_models(self._project.settings.models, self._models_key)
            names = _ModelNames(models.site_signatures, find_release_names(models))
            self._disk_cache.save(self._version_key, names)
        return names

    def _read_source(self, path: str) -> SourceCode:
        content = self._project.files.overlays.get(path)
        try:
            content = Path(path).read_bytes() if content is None else content
            return SourceCode(content if content.isascii() and b"\0" not in content else _convert_to_utf8(content))
        except OSError:
            return SourceCode(b"")  # the run reports the file as unreadable


def _convert_to_utf8(content: bytes) -> bytes:
    try:
        return decode_source(content, "a source file").text.encode()
    except OrtlintError:
        return content.replace(b"\0", b"")  # the file is refused, which matters only if it has a site
