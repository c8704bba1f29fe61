"""Migrate and re-sync the files that configure coding agents."""

from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from transform.api.adopt import adopt as adopt
    from transform.api.catalog import mapping_text as mapping_text
    from transform.api.catalog import mappings as mappings
    from transform.api.catalog import schema as schema
    from transform.api.convert import convert as convert
    from transform.api.doctor import doctor as doctor
    from transform.api.explain import explain as explain
    from transform.api.history import log as log
    from transform.api.history import undo as undo
    from transform.api.inspect import inspect as inspect
    from transform.api.kits import add as add
    from transform.api.kits import list_items as list_items
    from transform.api.kits import list_kits as list_kits
    from transform.api.legacy import graduate as graduate
    from transform.api.legacy import index as index
    from transform.api.legacy import search as search
    from transform.api.mv import mv as mv
    from transform.api.port import port_python as port_python
    from transform.api.remove import remove as remove
    from transform.api.render import render as render
    from transform.api.running import ApprovalError as ApprovalError
    from transform.api.running import ConflictError as ConflictError
    from transform.api.running import FailOnError as FailOnError
    from transform.api.setup import detect_providers as detect_providers
    from transform.api.setup import init as init
    from transform.api.setup import list_providers as list_providers
    from transform.api.sync import apply as apply
    from transform.api.sync import check as check
    from transform.api.sync import plan as plan
    from transform.api.testing import test_mapping as test_mapping
    from transform.api.watch import watch as watch
    from transform.core.diagnostics import Diagnostic as Diagnostic
    from transform.core.diagnostics import TransformError as TransformError
    from transform.jobs.cases import CaseResult as CaseResult
    from transform.report import format_plan as format_plan
    from transform.sync.plan import Action as Action
    from transform.sync.plan import Change as Change
    from transform.sync.plan import FailOn as FailOn
    from transform.sync.plan import OnConflict as OnConflict
    from transform.sync.plan import Plan as Plan
    from transform.sync.plan import Write as Write

# Each name is imported on first use, so that a command pays only for what it needs. Type checkers
# cannot read this table, hence the imports above. A test keeps the two equal.
_EXPORTS = {
    "api.adopt": ("adopt",),
    "api.catalog": ("mapping_text", "mappings", "schema"),
    "api.convert": ("convert",),
    "api.doctor": ("doctor",),
    "api.explain": ("explain",),
    "api.history": ("log", "undo"),
    "api.inspect": ("inspect",),
    "api.kits": ("add", "list_items", "list_kits"),
    "api.legacy": ("graduate", "index", "search"),
    "api.mv": ("mv",),
    "api.port": ("port_python",),
    "api.remove": ("remove",),
    "api.render": ("render",),
    "api.running": ("ApprovalError", "ConflictError", "FailOnError"),
    "api.setup": ("detect_providers", "init", "list_providers"),
    "api.sync": ("apply", "check", "plan"),
    "api.testing": ("test_mapping",),
    "api.watch": ("watch",),
    "core.diagnostics": ("Diagnostic", "TransformError"),
    "jobs.cases": ("CaseResult",),
    "report": ("format_plan",),
    "sync.plan": ("Action", "Change", "FailOn", "OnConflict", "Plan", "Write"),
}

__all__ = list(chain.from_iterable(_EXPORTS.values()))


def __getattr__(name: str) -> object:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
