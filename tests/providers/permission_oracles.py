"""How each agent matches its rules, written from its documentation and its program.

Nothing here is shared with the code that translates. A call is a tool and a command, a path from
the project's root, a domain, or a server with its tool. Each function returns the verdict that the
agent's files give a call, or None if no rule matches.
"""

import json
import re
import tomllib

import yaml

STRICTEST_FIRST = "deny", "ask", "allow"


def strictest(verdicts):
    found = set(verdicts)
    return next((verdict for verdict in STRICTEST_FIRST if verdict in found), None)


def wild(pattern, text):
    return bool(re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), text))


def globbed(pattern, path):
    pieces = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.findall(r"\*\*/|\*\*|.", pattern)
    return bool(re.fullmatch("".join(pieces.get(each, re.escape(each)) for each in parts), path))


def starts_with_words(words, command):
    return f"{command} ".startswith(f"{words} ")


def by_lists(lists, matches, call):
    def applies(rule, verdict):
        tool, _, pattern = rule.removesuffix(")").partition("(")
        return matches(tool, pattern, verdict, *call)

    return strictest(v for v in STRICTEST_FIRST for rule in lists.get(v, []) if applies(rule, v))


def _claude_path(pattern, verdict, path):
    name = pattern if verdict == "allow" else pattern.removesuffix("/**")
    if pattern.startswith(("/", "./")):
        pattern = pattern.partition("/")[2]
    elif "/" not in name:
        pattern = f"**/{pattern}"
    is_a_folder = not re.search(r"[.*][^/]*$", pattern)
    return globbed(pattern, path) or (is_a_folder and globbed(f"{pattern}/**", path))


def _server_tool(rule, value):
    return rule == f"mcp__{value[0]}" or wild(rule, "mcp__{}__{}".format(*value))


def claude_matches(tool, pattern, verdict, called, value):
    if called == "mcp":
        return _server_tool(tool, value)
    if tool != called and (tool, called, verdict) != ("Read", "Edit", "deny"):
        return False
    if not pattern:
        return tool == called
    if called == "Bash":
        pattern = re.sub(r":\*$", " *", pattern)
        return wild(pattern, value) or (pattern.count("*") == 1 and pattern == f"{value} *")
    if called == "WebFetch":
        return wild(pattern.removeprefix("domain:"), value)
    return _claude_path(pattern, verdict, value)


def claude(text, call):
    return by_lists(json.loads(text).get("permissions", {}), claude_matches, call)


def qwen(text, call):
    def matches(tool, pattern, verdict, called, value):
        if called == "mcp" or not pattern:
            return claude_matches(tool, pattern, verdict, called, value)
        if tool != called and (tool, called, verdict) != ("Read", "Edit", "deny"):
            return False
        if called == "WebFetch":
            return f".{value}".endswith(f".{pattern}")
        if called != "Bash":
            return globbed(pattern.removeprefix("/"), value)
        if "*" not in pattern:
            return starts_with_words(pattern, value)
        regex = re.escape(pattern).replace(r"\ \*", "( .*)?").replace(r"\*", ".*")
        return bool(re.fullmatch(regex, value))

    return by_lists(json.loads(text).get("permissions", {}), matches, call)


def codebuddy(text, call):
    def matches(tool, pattern, verdict, called, value):
        if called == "mcp" or not pattern:
            return claude_matches(tool, pattern, verdict, called, value)
        if tool != called:
            return False
        if pattern.endswith(":*"):
            return starts_with_words(pattern[:-2], value)
        is_a_path = called in ("Read", "Edit")
        return (
            globbed(pattern, value) if is_a_path else wild(pattern.removeprefix("domain:"), value)
        )

    return by_lists(json.loads(text).get("permissions", {}), matches, call)


def cursor(text, call):
    def matches(tool, pattern, verdict, called, value):
        if {"Shell": "Bash", "Write": "Edit", "Mcp": "mcp"}.get(tool, tool) != called:
            return False
        if called == "Bash":
            first, _, arguments = value.partition(" ")
            word, _, glob = pattern.partition(":")
            return wild(word, first) and wild(glob or "*", arguments)
        if called == "mcp":
            return all(map(wild, pattern.split(":"), value))
        return wild(pattern, value) if called == "WebFetch" else globbed(pattern, value)

    return by_lists(json.loads(text).get("permissions", {}), matches, call)


def opencode(text, call):
    called, value = call
    name = "_".join(value) if called == "mcp" else called.lower()
    found = None
    for tool, verdicts in json.loads(text).get("permission", {}).items():
        by_pattern = verdicts if isinstance(verdicts, dict) else {"*": verdicts}
        for pattern, verdict in by_pattern.items():
            regex = re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
            regex = re.sub(r"\\ \.\*$", "( .*)?", regex)
            if wild(tool, name) and re.fullmatch(regex, str(value)):
                found = verdict
    return found


def codex(text, call):
    rules = re.findall(r'pattern=(\[.*\]), decision="(\w+)"', text)
    names = {"allow": "allow", "prompt": "ask", "forbidden": "deny"}
    return strictest(
        names[decision]
        for words, decision in rules
        if call[0] == "Bash" and starts_with_words(" ".join(json.loads(words)), call[1])
    )


def _gemini_name(call):
    names = {"Bash": "run_shell_command", "WebFetch": "web_fetch"}
    return "mcp_{}_{}".format(*call[1]) if call[0] == "mcp" else names.get(call[0], "")


def gemini(text, call):
    tools = json.loads(text).get("tools", {})
    if any(wild(name, _gemini_name(call)) for name in tools.get("exclude", [])):
        return "deny"
    for rule in tools.get("allowed", []):
        name, _, words = rule.removesuffix(")").partition("(")
        if wild(name, _gemini_name(call)) and (not words or starts_with_words(words, call[1])):
            return "allow"
    return None


def gemini_policy(text, call):
    def matches(rule):
        if "mcpName" in rule:
            names = rule["mcpName"], rule["toolName"]
            return call[0] == "mcp" and all(
                a in ("*", b) for a, b in zip(names, call[1], strict=True)
            )
        words = rule.get("commandPrefix")
        return rule["toolName"] == _gemini_name(call) and (
            not words or starts_with_words(words, call[1])
        )

    found = sorted(filter(matches, tomllib.loads(text)["rule"]), key=lambda rule: rule["priority"])
    return found[-1]["decision"].removesuffix("_user") if found else None


def vs_code(text, call):
    rules = json.loads(text).get("chat.tools.terminal.autoApprove", {})
    return strictest(
        "allow" if is_allowed else "ask"
        for regex, is_allowed in rules.items()
        if call[0] == "Bash" and re.search(regex[1:-1], call[1])
    )


def roo(text, call):
    settings = json.loads(text)
    matching = [
        (len(prefix), verdict)
        for verdict, key in (("allow", "allowedCommands"), ("deny", "deniedCommands"))
        for prefix in settings.get(f"roo-cline.{key}", [])
        if call[0] == "Bash" and (prefix == "*" or call[1].lower().startswith(prefix.lower()))
    ]
    return max(matching)[1] if matching else None


def zed(text, call):
    lists = json.loads(text).get("agent", {}).get("tool_permissions", {}).get("tools", {})
    names = {"always_allow": "allow", "always_confirm": "ask", "always_deny": "deny"}
    return strictest(
        names[name]
        for name, rules in lists.get("terminal", {}).items()
        for rule in rules
        if call[0] == "Bash" and re.search(rule["pattern"], call[1])
    )


def kiro(text, call):
    names = {"Bash": "shell", "Read": "fs_read", "Edit": "fs_write", "WebFetch": "web_fetch"}
    value = "/".join(call[1]) if call[0] == "mcp" else call[1]
    matches = globbed if call[0] in ("Read", "Edit") else wild
    return strictest(
        rule["effect"]
        for rule in yaml.safe_load(text)["rules"]
        if rule["capability"] == names.get(call[0], "mcp")
        and ("match" not in rule or any(matches(each, value) for each in rule["match"]))
    )
