"""Gather servers, hooks and ignore lists."""

import json
from collections import defaultdict

from transform.core.secrets import secret_lines
from transform.providers.init.state import Haul, Versions
from transform.providers.model import Hook, Server
from transform.providers.profile.schema import Profile
from transform.providers.settings.hooks import write_hook
from transform.sync.units import Kind, Place


def gather_servers(haul: Haul) -> None:
    named: dict[str, Versions[Server]] = defaultdict(list)
    for setup in (haul.existing, *haul.found):
        for server in setup.servers:
            if setup is haul.existing or haul.is_free(server.origin.path):
                named[server.name].append((setup.profile, server))
    for versions in named.values():
        _gather_server(haul, versions)


def _gather_server(haul: Haul, versions: Versions[Server]) -> None:
    profile, first = versions[0]
    paths, subject = [server.origin.path for _, server in versions], f'the server "{first.name}"'
    own = {name: keys for _, server in versions for name, keys in server.reach.own.items()}
    is_new = profile is not haul.neutral
    has_secret = secret_lines(json.dumps([first.fields, own], default=str), settings=True)
    if any((s.transport, s.fields) != (first.transport, first.fields) for _, s in versions):
        haul.leave(paths, f"{subject} differs in {', '.join(paths)}")
    elif not is_new and own != first.reach.own:
        haul.leave(paths[1:], f"{subject} has keys that {paths[0]} lacks")
    elif is_new and has_secret and not haul.inputs.allow_secrets:
        cause = f"{subject} holds a literal credential, so it stays where it is"
        haul.leave(paths, cause, "refer to it as a variable, and run init again")
    else:
        if is_new:
            merged = first._replace(reach=first.reach._replace(own=own))
            haul.adopted[profile.name].servers.append(merged)
        agents_versions = versions if is_new else versions[1:]
        for owner, server in agents_versions:
            haul.take(owner, server.origin, paths)


def gather_hooks(haul: Haul) -> None:
    known = {hook.moment: hook for hook in haul.existing.hooks}
    for setup in haul.found:
        entries: dict[Place, list[Hook]] = defaultdict(list)
        for hook in (hook for hook in setup.hooks if haul.is_free(hook.origin.path)):
            entries[hook.origin].append(hook)
        for place, hooks in entries.items():
            if lost := [cause for hook in hooks for cause in _lost(haul, hook, setup.profile)]:
                haul.leave([place.path], f"a {hooks[0].event} hook has no neutral form: {lost[0]}")
            elif poorer := [known[h.moment] for h in hooks if _adds_to(h, known.get(h.moment))]:
                cause = f"a {hooks[0].event} hook has other keys than in {poorer[0].origin.path}"
                haul.leave([place.path], cause)
            else:
                new = [hook for hook in hooks if hook.moment not in known]
                haul.adopted[setup.profile.name].hooks += new
                known.update((hook.moment, hook) for hook in new)
                twins = [known[hook.moment].origin.path for hook in hooks]
                haul.take(setup.profile, place, twins)


def _adds_to(hook: Hook, twin: Hook | None) -> bool:
    if twin is None:
        return False
    differs = any(twin.fields.get(k) != v for k, v in hook.fields.items() if k != "command")
    return differs or any(twin.reach.own.get(name) != own for name, own in hook.reach.own.items())


def _lost(haul: Haul, hook: Hook, profile: Profile) -> list[str]:
    """What its own agent would no longer get, were the hook generated."""
    if hook.origin.kind is Kind.FILE:
        return ["its file holds more than is read"]
    causes: list[str] = []
    if (form := profile.hooks) and not profile.is_layout:
        form = form.model_copy(update={"caveat": ""})  # it holds for the hook as it is, too
        write_hook(hook, form, haul.neutral, profile, lambda _, cause, fix: causes.append(cause))
    return causes


def gather_ignored(haul: Haul) -> None:
    known = {line for entry in haul.existing.ignored for line in entry.text.split("\n")}
    added: dict[str, str] = {}
    home = [haul.neutral.ignore.path] if haul.neutral.ignore else []
    for setup in haul.found:
        for text, place in (entry for entry in setup.ignored if haul.is_free(entry.origin.path)):
            lines = [line for line in text.split("\n") if line and line not in known]
            known.update(lines)
            added |= dict.fromkeys(lines, place.path)
            if place.kind is not Kind.KEY:  # among keys, their order has a meaning
                haul.take(setup.profile, place, home)
    if added and haul.neutral.ignore:
        sources = tuple(dict.fromkeys(added.values()))
        haul.append(haul.neutral.ignore.path, "\n".join(added) + "\n", sources)
