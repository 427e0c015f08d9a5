"""Samples edits round-robin: over the kinds, and within each kind over the repositories."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from benchmarks.fault_injection.contracts import inject_contract_faults
from benchmarks.fault_injection.edit import FaultEdit
from benchmarks.fault_injection.envs import shorten_env_lifetimes
from benchmarks.fault_injection.omissions import drop_clones, drop_moves, drop_releases
from benchmarks.fault_injection.owners import shorten_owner_lifetimes
from benchmarks.fault_injection.repository import Repository

REPOSITORY_QUOTA = 5  # edits of one kind per repository, whose sites are often duplicates
EDIT_GENERATORS = frozendict(
    {
        "lifetimes": (shorten_owner_lifetimes, shorten_env_lifetimes, drop_clones, drop_moves, drop_releases),
        "contracts": (inject_contract_faults,),
    }
)


class InjectionSite(NamedTuple):
    repository: Repository
    edit: FaultEdit


def find_sites(repository: Repository, family: str = "lifetimes") -> list[InjectionSite]:
    edits = {tuple(edit.changes): edit for generator in EDIT_GENERATORS[family] for edit in generator(repository)}
    return [InjectionSite(repository, edit) for edit in edits.values()]


def sample_sites(sites: Iterable[InjectionSite], count: int, seed: int) -> list[InjectionSite]:
    rng = random.Random(seed)

    def interleave_groups[T](groups: Iterable[list[T]]) -> list[T]:
        order = list(groups)
        rng.shuffle(order)
        return [item for row in zip_longest(*order) for item in row if item is not None]

    shuffled = list(sites)
    rng.shuffle(shuffled)
    kinds: defaultdict[str, defaultdict[Repository, list[InjectionSite]]] = defaultdict(lambda: defaultdict(list))
    for site in shuffled:
        kinds[site.edit.kind][site.repository].append(site)
    sample_counts: Counter[tuple[str, Repository]] = Counter()

    def assign_quota_round(site: InjectionSite) -> int:
        sample_counts[site.edit.kind, site.repository] += 1
        return (sample_counts[site.edit.kind, site.repository] - 1) // REPOSITORY_QUOTA

    ordered = interleave_groups(interleave_groups(repositories.values()) for repositories in kinds.values())
    return sorted(ordered, key=assign_quota_round)[:count]
