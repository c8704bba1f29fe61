"""Gather servers, hooks and ignore lists."""

import json
from collections import defaultdict

from transform.core.secrets import secret_lines
from transform.providers.init.state import InitState, Versions
from transform.providers.model import Hook, Server
from transform.providers.profile.schema import Profile
from transform.providers.settings.hooks import write_hook
from transform.sync.units import Place, UnitKind


def gather_servers(state: InitState) -> None:
    named: dict[str, Versions[Server]] = defaultdict(list)
    for config in (state.existing, *state.found):
        for server in config.servers:
            if config is state.existing or state.is_free(server.origin.path):
                named[server.name].append((config.profile, server))
    for versions in named.values():
        _gather_server(state, versions)


def _gather_server(state: InitState, versions: Versions[Server]) -> None:
    profile, first = versions[0]
    paths, subject = [server.origin.path for _, server in versions], f'the server "{first.name}"'
    own = {name: keys for _, server in versions for name, keys in server.audience.own.items()}
    is_new = profile is not state.neutral
    has_secret = secret_lines(json.dumps([first.fields, own], default=str), settings=True)
    if any((s.transport, s.fields) != (first.transport, first.fields) for _, s in versions):
        state.leave(paths, f"{subject} differs in {', '.join(paths)}")
    elif not is_new and own != first.audience.own:
        state.leave(paths[1:], f"{subject} has keys that {paths[0]} lacks")
    elif is_new and has_secret and not state.inputs.allow_secrets:
        cause = f"{subject} holds a literal credential, so it stays where it is"
        state.leave(paths, cause, "refer to it as a variable, and run init again")
    else:
        if is_new:
            merged = first._replace(audience=first.audience._replace(own=own))
            state.adopted[profile.name].servers.append(merged)
        agents_versions = versions if is_new else versions[1:]
        for owner, server in agents_versions:
            state.take(owner, server.origin, paths)


def gather_hooks(state: InitState) -> None:
    known = {hook.identity: hook for hook in state.existing.hooks}
    for config in state.found:
        entries: dict[Place, list[Hook]] = defaultdict(list)
        for hook in (hook for hook in config.hooks if state.is_free(hook.origin.path)):
            entries[hook.origin].append(hook)
        for place, hooks in entries.items():
            if lost := [cause for hook in hooks for cause in _lost(state, hook, config.profile)]:
                state.leave([place.path], f"a {hooks[0].event} hook has no neutral form: {lost[0]}")
            elif poorer := [known[h.identity] for h in hooks if _adds_to(h, known.get(h.identity))]:
                cause = f"a {hooks[0].event} hook has other keys than in {poorer[0].origin.path}"
                state.leave([place.path], cause)
            else:
                new = [hook for hook in hooks if hook.identity not in known]
                state.adopted[config.profile.name].hooks += new
                known.update((hook.identity, hook) for hook in new)
                twins = [known[hook.identity].origin.path for hook in hooks]
                state.take(config.profile, place, twins)


def _adds_to(hook: Hook, twin: Hook | None) -> bool:
    if twin is None:
        return False
    differs = any(twin.fields.get(k) != v for k, v in hook.fields.items() if k != "command")
    return differs or any(
        twin.audience.own.get(name) != own for name, own in hook.audience.own.items()
    )


def _lost(state: InitState, hook: Hook, profile: Profile) -> list[str]:
    """What its own agent would no longer get, were the hook generated."""
    if hook.origin.kind is UnitKind.FILE:
        return ["its file holds more than is read"]
    causes: list[str] = []
    if (fmt := profile.hooks) and not profile.is_layout:
        fmt = fmt.model_copy(update={"caveat": ""})  # it holds for the hook as it is, too
        write_hook(hook, fmt, state.neutral, profile, lambda _, cause, fix: causes.append(cause))
    return causes


def gather_ignored(state: InitState) -> None:
    known = {line for entry in state.existing.ignored for line in entry.text.split("\n")}
    added: dict[str, str] = {}
    home = [state.neutral.ignore.path] if state.neutral.ignore else []
    for config in state.found:
        for text, place in (entry for entry in config.ignored if state.is_free(entry.origin.path)):
            lines = [line for line in text.split("\n") if line and line not in known]
            known.update(lines)
            added |= dict.fromkeys(lines, place.path)
            if place.kind is not UnitKind.KEY:  # among keys, their order has a meaning
                state.take(config.profile, place, home)
    if added and state.neutral.ignore:
        sources = tuple(dict.fromkeys(added.values()))
        state.append(state.neutral.ignore.path, "\n".join(added) + "\n", sources)
