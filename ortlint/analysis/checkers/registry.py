"""The list of checkers."""

from collections.abc import Iterable

from ortlint.analysis.checkers.contracts.base import ContractChecker
from ortlint.analysis.checkers.contracts.devices import DeviceChecker
from ortlint.analysis.checkers.contracts.facts import ObjectFacts
from ortlint.analysis.checkers.contracts.nulls import NullChecker
from ortlint.analysis.checkers.contracts.sizes import BufferSizeChecker, CountChecker
from ortlint.analysis.checkers.contracts.statics import StaticDestructionChecker, StaticInitializationChecker
from ortlint.analysis.checkers.contracts.storage import StorageReader
from ortlint.analysis.checkers.contracts.types import TypeChecker
from ortlint.analysis.checkers.dangling import DanglingChecker
from ortlint.analysis.checkers.escapes import EscapeChecker
from ortlint.analysis.checkers.leaks import LeakChecker
from ortlint.analysis.checkers.moves import CopyChecker, MoveChecker
from ortlint.analysis.checkers.releases import ReleaseChecker
from ortlint.analysis.checkers.reporter import Reporter
from ortlint.analysis.checkers.tasks import TaskChecker
from ortlint.analysis.execution.events import Checker

_CONTRACT_CHECKERS = (
    NullChecker,
    CountChecker,
    BufferSizeChecker,
    TypeChecker,
    DeviceChecker,
    StaticDestructionChecker,
)


def create_checkers(reporter: Reporter) -> list[Checker]:
    """Return new checkers for one entry point."""
    dangling, releases = DanglingChecker(reporter), ReleaseChecker(reporter)
    return [
        dangling,
        releases,
        EscapeChecker(reporter, dangling, releases),
        TaskChecker(reporter, dangling),
        MoveChecker(reporter),
        CopyChecker(reporter),
        LeakChecker(reporter),
        *_create_contract_checkers(reporter, _CONTRACT_CHECKERS),
    ]


def create_initializer_checkers(reporter: Reporter) -> list[Checker]:
    """Return new checkers for the initializer of a global. The others observe it as a part of `main`."""
    return _create_contract_checkers(reporter, [StaticInitializationChecker])


def _create_contract_checkers(reporter: Reporter, classes: Iterable[type[ContractChecker]]) -> list[Checker]:
    facts = ObjectFacts()
    storage = StorageReader(facts)
    return [facts, *(checker(reporter, facts, storage) for checker in classes)]
