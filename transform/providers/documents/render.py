"""Write a neutral document as one provider's file."""

import json
import re

from transform.core.lazy_regex import lazy_regex
from transform.core.names import kebab
from transform.core.nodes import Value
from transform.formats import structured
from transform.formats.front_matter import header, header_like
from transform.formats.text import with_final_newline
from transform.formats.toml_values import inline
from transform.formats.yaml import scalar_text
from transform.providers.documents import globs
from transform.providers.documents.activation import ActivationKeys
from transform.providers.documents.instruction_text import on_one_line
from transform.providers.documents.naming import slug, summary, without_long_dashes
from transform.providers.documents.toolsets import read_only, write_toolset
from transform.providers.fields import write_fields
from transform.providers.losses import KEY_LEFT_OUT, TOOLS, ReportLoss, Translation, ignore_loss
from transform.providers.model import PERMISSION_MODE, Audience, Document, Fields
from transform.providers.profile.schema import (
    MANUAL,
    Activation,
    DocumentFormat,
    DocumentKind,
    Profile,
)

_COMMENT = lazy_regex(r"^#(?! description: \").*\n", re.MULTILINE)
_CONTROL_CHARACTER = lazy_regex(r"[\x00-\x08\x0b-\x1f\x7f]")


class DocumentRenderer:
    """Renders rules, commands or subagents of one provider for another."""

    def __init__(self, source: Profile, target: Profile, fmt: DocumentFormat) -> None:
        self._source = source
        self._target = target
        self._format = fmt
        self._activation_keys = ActivationKeys(fmt)
        self._is_markdown = not fmt.is_structured(fmt.path)

    def render(self, document: Document, body: str, report_loss: ReportLoss) -> str:
        """Return the file's text. `body` has its links and placeholders adjusted already."""
        fmt = self._format
        if fmt.limit and len(body) > fmt.limit:
            cause = f"the text is over the limit of {fmt.limit:,} characters"
            report_loss("size", cause, "shorten or split it")
        translation = Translation(self._source, self._target, report_loss)
        if document.kind is DocumentKind.RULE:
            return self._page(self._rule_head(document, translation), body, document)
        keys = self._keys(document, translation)
        if not self._is_markdown and isinstance(keys.get(fmt.body[0]), str):
            body = with_final_newline(keys.pop(fmt.body[0]))  # the source has a text for this agent
        if self._is_markdown:
            return self._page(self._header(keys, document), body, document)
        return _structured_file(keys, body.lstrip("\n"), fmt)

    def _header(self, keys: Fields, document: Document) -> str:
        """People edit the neutral layout, so there the quotes and line breaks stay theirs."""
        return header_like(document.head, keys) if self._format.open else header(keys)

    def _page(self, head: str, body: str, document: Document) -> str:
        if self._format.open:
            head = _with_comments(head, comments(document))
        if head:
            return head + body
        if self._format.header != "none" and body.lstrip().startswith("---"):
            return "---\n---\n" + body  # or the text itself would be taken for front matter
        return body.lstrip("\n")

    def _keys(self, document: Document, translation: Translation) -> Fields:
        """Return the keys of a command or a subagent."""
        fields = self._neutral_fields(document, translation.report_loss)
        tool_keys: Fields = {}
        audience = document.audience
        if document.kind is DocumentKind.SUBAGENT:
            tool_keys, audience = self._tool_keys(document, translation.report_loss)
        native = write_fields(fields, audience, self._format, translation)
        leading = {key: native[key] for key in ("name", "description") if key in native}
        return leading | self._format.set | tool_keys | native

    def _neutral_fields(self, document: Document, report_loss: ReportLoss) -> Fields:
        """Add the fields that the target requires, and drop those that would tell it nothing."""
        fmt = self._format
        fields = dict(document.fields)
        if "model" in fields and not self._target.knows_model(fields["model"]):
            model = fields.pop("model")
            if model != "inherit" and "model" not in document.audience.keys_for(self._target):
                report_loss("model", f'the model "{model}" is unknown', "the default model is used")
        if document.kind is DocumentKind.COMMAND and not fmt.takes(MANUAL):
            fields.pop(MANUAL, None)  # there, only the user starts a command anyway
        label = fields.get("displayName")
        if label and not fmt.takes("displayName") and kebab(str(label)) == kebab(document.name):
            del fields["displayName"]
        if "description" in fmt.requires and not document.description:
            fields["description"] = summary(document)
        elif document.description and self._is_markdown and not fmt.open:
            fields["description"] = _safe_description(document.description, report_loss)
        if "name" in fmt.requires:
            return {"name": slug(document.name, ascii_only=True), **fields}
        return fields

    def _tool_keys(self, document: Document, report_loss: ReportLoss) -> tuple[Fields, Audience]:
        """Return the keys that restrict a subagent, and its audience without those they replace."""
        access = self._format.access
        audience = document.audience
        if self._format.open:
            # The file also keeps each agent's own spelling, so nothing is lost.
            return write_toolset(document.tools, access, self._target.tools, ignore_loss), audience
        if not access.keys.isdisjoint(audience.keys_for(self._target)):
            return {}, audience  # the target's own spelling replaces ours
        audience = self._without_source_tool_keys(audience, report_loss)
        tools = document.tools
        if document.only_plans and not self._format.takes(PERMISSION_MODE):
            tools = read_only(tools)
        return write_toolset(tools, access, self._target.tools, report_loss), audience

    def _without_source_tool_keys(self, audience: Audience, report_loss: ReportLoss) -> Audience:
        source = self._source
        if source.subagents is None or source.name not in audience.own_keys:
            return audience
        access = source.subagents.access
        own_keys = audience.own_keys[source.name]
        if access.style == "permissions" and _has_finer_verdicts(own_keys.get(access.deny)):
            cause = "access widens: permissions that ask or name patterns are lost"
            report_loss("access-widens", cause, "review it", [TOOLS])
        rest = {key: value for key, value in own_keys.items() if key not in access.keys}
        return audience._replace(own_keys={**audience.own_keys, source.name: rest})

    def _rule_head(self, rule: Document, translation: Translation) -> str:
        fmt = self._format
        report_loss = translation.report_loss
        description = rule.description
        if rule.activation is Activation.AUTO and not description:
            description = summary(rule)
        room = self._activation_keys.header(
            rule.activation, has_globs=bool(rule.globs), has_description=bool(description)
        )

        keys: Fields = {}
        if rule.activation in fmt.named:
            keys["name"] = slug(rule.name)
        if room.with_description and "description" in fmt.native_names:
            keys[fmt.native_names["description"]] = _safe_description(description, report_loss)
            description = ""
        if room.with_globs:
            keys[fmt.globs] = self._globs(rule)
        elif not globs.EVERYTHING.issuperset(rule.globs):
            cause = f"the globs of a rule that is {rule.activation} have no place"
            report_loss("activation", cause, "only the globs are left out")
        keys |= room.keys
        others = {key: value for key, value in rule.fields.items() if key != "description"}
        keys |= write_fields(others, rule.audience, fmt, translation)
        return self._head(keys, rule, description, report_loss)

    def _globs(self, rule: Document) -> Value:
        if self._format.globs_style == "comma":
            return ",".join(globs.expanded(rule.globs))
        return list(rule.globs)

    def _head(self, keys: Fields, rule: Document, description: str, report_loss: ReportLoss) -> str:
        """Return a rule's front matter. `description` is one that may not be among its keys."""
        fmt = self._format
        if fmt.header == "none":
            return ""
        if fmt.header == "lines":
            if description:
                cause = "the description would make the rule automatic"
                report_loss("key", cause, KEY_LEFT_OUT, ["description"])
            return _header_of_lines(keys, fmt.globs)
        if not description:
            return self._header(keys, rule)
        # The agent skips a comment, and we can read it back.
        in_quotes = json.dumps(_safe_description(description, report_loss), ensure_ascii=False)
        return _with_comments(header(keys), [f"# description: {in_quotes}\n"])


def comments(document: Document) -> list[str]:
    """Return the lines of the front matter that people wrote for each other."""
    return _COMMENT.findall(document.head)


def _with_comments(head: str, lines: list[str]) -> str:
    if not lines:
        return head
    rest = head.removeprefix("---\n") if head else "---\n"
    return "---\n" + "".join(lines) + rest


def _has_finer_verdicts(permissions: Value) -> bool:
    verdicts = list(permissions.values()) if isinstance(permissions, dict) else [permissions]
    return any(verdict not in (None, "allow", "deny") for verdict in verdicts)


def _safe_description(description: str, report_loss: ReportLoss) -> str:
    if "---" not in description:
        return description
    cause = '"---" in the description would end the front matter'
    report_loss("reworded", cause, 'it becomes "--"')
    return without_long_dashes(description)


def _header_of_lines(keys: Fields, globs_key: str) -> str:
    """Write for an agent that splits each line at its colon, and at most strips quotes."""
    lines = []
    for key, value in keys.items():
        if key != globs_key:
            text = _without_escapes(value)
        elif isinstance(value, str):
            text = value
        else:
            text = ",".join(value)
        lines.append(f"{key}: {text}\n")
    return "---\n" + "".join(lines) + "---\n"


def _without_escapes(value: Value) -> str:
    if not isinstance(value, str):
        return scalar_text(value)
    line = on_one_line(value)
    as_yaml = scalar_text(line)
    if "\\" not in as_yaml:
        return as_yaml
    return line if "'" in line else f"'{line}'"


def _structured_file(keys: Fields, body: str, fmt: DocumentFormat) -> str:
    keys = {key: value for key, value in keys.items() if value is not None}
    is_simple = all(isinstance(value, str) and key.isidentifier() for key, value in keys.items())
    if not (fmt.path.endswith(".toml") and is_simple):
        return structured.rewrite(fmt.path, "", {**keys, fmt.body[0]: body})
    lines = [f"{key} = {inline(value)}\n" for key, value in keys.items()]
    lines.append(f"{fmt.body[0]} = {toml_text(body)}\n")
    return "".join(lines)


def toml_text(text: str) -> str:
    """Write a TOML string on lines of its own, so that people can read it and diffs stay small."""
    if "'''" not in text and not _CONTROL_CHARACTER.search(text):
        return f"'''\n{text}'''"
    escaped_lines = [inline(line)[1:-1] for line in text.split("\n")]
    return '"""\n' + "\n".join(escaped_lines) + '"""'
