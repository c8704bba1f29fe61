"""Compare what an agent loads before a run with what it loads afterwards."""

from collections.abc import Container, Hashable, Iterator
from itertools import chain
from typing import NamedTuple

from transform.core.secrets import mask
from transform.formats.edits import fingerprint
from transform.providers.model import Access, Document, Entry, Toolset
from transform.providers.profile.schema import DocumentKind
from transform.providers.settings import KINDS
from transform.providers.settings.base import KeyedEntry
from transform.providers.values import without_repeats
from transform.providers.view.instructions import bytes_down_to
from transform.providers.view.model import AgentView
from transform.sync.agents import AgentChange, ItemChanges

_PRIVATE_NAME = "(git-ignored)"


class _Item(NamedTuple):
    name: str
    path: str
    content: Document | Entry | str

    @property
    def meaning(self) -> Hashable:
        """This is equal for two items that give the agent the same, wherever they stand."""
        content = self.content
        if isinstance(content, Document):
            when = content.activation, content.globs
            keys = fingerprint(content.acting_fields)
            return content.body.strip(), content.description, when, content.tools, keys
        if isinstance(content, KeyedEntry):
            return self.name, fingerprint(content.fields)
        return content if isinstance(content, str) else self.name


_ItemsByName = dict[str, _Item]


def compare_views(before: AgentView, after: AgentView, private: Container[str]) -> AgentChange:
    """The items of the `private` files are counted, and not named."""

    def shown(item: _Item) -> str:
        return _PRIVATE_NAME if item.path in private else item.name

    items = {}
    wider_access = []
    was = list(chain.from_iterable(before.settings.values()))
    now = list(chain.from_iterable(after.settings.values()))
    old_items = dict(_items_by_kind(before))
    for kind, new in _items_by_kind(after):
        gained, lost, changed = _differences(old_items[kind], new)
        if gained or lost or changed:
            items[kind] = ItemChanges(
                gained=tuple(map(shown, gained)),
                lost=tuple(map(shown, lost)),
                changed=tuple(map(shown, changed)),
            )
        for item in (*gained, *changed):
            if words := _grant(item, was):
                unnamed = f"{kind} in a git-ignored file"
                wider_access.append(f"gains {unnamed if item.path in private else words}")
        for item in lost:
            if _is_a_lost_limit(item, now):
                wider_access.append(f"loses {shown(item)} from its {kind}")
    wider_access += _subagents_with_more_tools(before, after, private)

    old_texts = [before.as_sent(loaded.text) for loaded in before.always_on]
    new_texts = [after.as_sent(loaded.text) for loaded in after.always_on]
    return AgentChange(
        name=after.agent.name,
        title=after.agent.title,
        bytes_before=sum(len(text.encode()) for text in old_texts),
        bytes_after=sum(len(text.encode()) for text in new_texts),
        text_changes=old_texts != new_texts,
        items=items,
        wider_access=without_repeats(wider_access),
        limits_passed=tuple(_limits_passed(after)),
    )


def _items_by_kind(view: AgentView) -> Iterator[tuple[str, _ItemsByName]]:
    texts_by_folder: dict[str, list[str]] = {}
    paths_by_folder: dict[str, str] = {}
    for loaded in view.texts:
        if loaded.folder:
            texts_by_folder.setdefault(loaded.folder, []).append(view.as_sent(loaded.text))
            paths_by_folder.setdefault(loaded.folder, loaded.path)
    nested = {
        folder: _Item(folder, paths_by_folder[folder], "\n".join(texts))
        for folder, texts in texts_by_folder.items()
    }
    yield "folder instructions", nested

    for document_kind in DocumentKind:
        documents = {}
        for document in view.of_kind(document_kind):
            name = f"{document.project}/{document.name}" if document.project else document.name
            documents[name] = _Item(name, document.path, document)
        yield f"{document_kind.noun}s", documents

    for kind in KINDS:
        entries = {}
        for entry in view.settings[kind.name]:
            if entry.is_on:
                for name in entry.listed:
                    entries[name] = _Item(mask(name), entry.place.path, entry)
        yield kind.plural, entries


def _differences(
    old: _ItemsByName, new: _ItemsByName
) -> tuple[list[_Item], list[_Item], list[_Item]]:
    """Return what is gained, lost and changed. An item that is only renamed is none of these."""
    gained = [item for name, item in new.items() if name not in old]
    lost = [item for name, item in old.items() if name not in new]
    if gained and lost:
        renamed = {item.meaning for item in gained} & {item.meaning for item in lost}
        gained = [item for item in gained if item.meaning not in renamed]
        lost = [item for item in lost if item.meaning not in renamed]
    changed = [
        item
        for name, item in new.items()
        if name in old and old[name] != item and old[name].meaning != item.meaning
    ]
    return gained, lost, changed


def _grant(item: _Item, had: list[Entry]) -> str:
    """Return what an item lets the agent do that it could not before, or ""."""
    entry = item.content
    if not isinstance(entry, Entry):
        return ""
    if entry.access is Access.GRANTS and not any(map(entry.is_implied_by, had)):
        return item.name
    if entry.access is Access.CONNECTS and all(entry.shown != other.shown for other in had):
        return mask(f"{entry.subject} at {entry.shown[1]}")
    return ""


def _is_a_lost_limit(item: _Item, remaining: list[Entry]) -> bool:
    entry = item.content
    if not isinstance(entry, Entry) or entry.access is not Access.LIMITS:
        return False
    return not any(map(entry.is_implied_by, remaining))


def _subagents_with_more_tools(
    before: AgentView, after: AgentView, private: Container[str]
) -> Iterator[str]:
    had = {each.name: each.tools for each in before.of_kind(DocumentKind.SUBAGENT)}
    for subagent in after.of_kind(DocumentKind.SUBAGENT):
        if subagent.name in had and _has_more(subagent.tools, had[subagent.name]):
            name = _PRIVATE_NAME if subagent.path in private else mask(subagent.name)
            yield f"has more tools in the subagent {name}"


def _has_more(new: Toolset, old: Toolset) -> bool:
    if new.allowed is None:
        return old.allowed is not None or not set(old.denied) <= set(new.denied)
    usable = set(new.allowed) - set(new.denied)
    if old.allowed is None:
        return not usable.isdisjoint(old.denied)
    return not usable <= set(old.allowed) - set(old.denied)


def _limits_passed(view: AgentView) -> Iterator[str]:
    instructions = view.agent.instructions
    size = bytes_down_to(view, "")
    if instructions and instructions.limit and size > instructions.limit:
        yield f"loads only {instructions.limit:,} of {size:,} bytes of instructions"
    for kind in DocumentKind:
        fmt = view.agent.documents(kind)
        if fmt and fmt.limit:
            count = sum(len(document.body) > fmt.limit for document in view.of_kind(kind))
            if count:
                yield f"has {count:,} of its {kind.noun}s over {fmt.limit:,} characters"
