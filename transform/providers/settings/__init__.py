"""The kinds of setting: what agents keep as keys, list items or lines of a settings file.

To add a kind, write a module with a subclass of `base.SettingKind`, list it in `KINDS`, and give
each profile that has it a section under the kind's name. Every command then handles it.
"""

from typing import Any

from transform.providers.settings.base import SettingKind
from transform.providers.settings.hooks.kind import Hooks
from transform.providers.settings.ignore import IgnoreLists
from transform.providers.settings.mcp.kind import McpServers
from transform.providers.settings.permissions.kind import Permissions

KINDS: tuple[SettingKind[Any, Any], ...] = (McpServers(), Hooks(), Permissions(), IgnoreLists())
