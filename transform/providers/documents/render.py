"""A neutral document as one provider's file."""

import json
import re

from transform.core.names import kebab
from transform.formats import structured
from transform.formats.front_matter import header
from transform.formats.yaml import scalar_text
from transform.providers.documents import globs
from transform.providers.documents.activation import Modes
from transform.providers.documents.naming import slug, summary
from transform.providers.fields import write_fields
from transform.providers.losses import ReportLoss, ignore_loss
from transform.providers.model import EVERYONE, Audience, Document, Fields
from transform.providers.profile.schema import (
    MANUAL,
    Activation,
    DocumentFormat,
    DocumentKind,
    Profile,
)
from transform.providers.tools import write_toolset

_COMMENT = re.compile(r"^#(?! description: \").*\n", re.MULTILINE)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


class DocumentRenderer:
    def __init__(self, source: Profile, target: Profile, fmt: DocumentFormat) -> None:
        self._source, self._target, self._form = source, target, fmt
        self._modes = Modes(fmt)
        self._is_markdown = not structured.is_structured(fmt.path)

    def compose(self, document: Document, body: str, report_loss: ReportLoss) -> str:
        fmt = self._form
        if fmt.limit and len(body) > fmt.limit:
            report_loss(
                "size",
                f"the text is over the limit of {fmt.limit:,} characters",
                "shorten or split it",
            )
        if document.kind is DocumentKind.RULE:
            return self._page(self._rule_head(document, report_loss), body, document)
        values = self._values(document, report_loss)
        if self._is_markdown:
            return self._page(header(values), body, document)
        return _structured(fmt.path, values, fmt, body.lstrip("\n"))

    def _page(self, head: str, body: str, document: Document) -> str:
        if self._target.is_layout and (remarks := comments(document)):
            head = _with_comments(head, remarks)
        # A text that opens like front matter gets an empty one, so that it stays text.
        if head or (self._form.header != "none" and body.lstrip().startswith("---")):
            return (head or "---\n---\n") + body
        return body.lstrip("\n")

    def _values(self, document: Document, report_loss: ReportLoss) -> Fields:
        fmt, fields, audience = self._form, dict(document.fields), document.audience
        if "model" in fields and not self._knows(fields["model"]):
            model = fields.pop("model")
            if model != "inherit" and "model" not in self._target.own(audience.own):
                report_loss("model", f'the model "{model}" is unknown', "the default model is used")
        if document.kind is DocumentKind.COMMAND and not fmt.takes(MANUAL):
            fields.pop(MANUAL, None)  # there, only the user starts a command anyway
        label = fields.get("displayName") if not fmt.takes("displayName") else None
        if label and kebab(str(label)) == kebab(document.name):
            del fields["displayName"]
        if "description" in fmt.requires and not document.description:
            fields["description"] = summary(document)
        elif document.description and self._is_markdown and not self._target.is_layout:
            fields["description"] = _uncut(document.description, report_loss)
        if "name" in fmt.requires:
            fields = {"name": slug(document.name, ascii_only=True), **fields}
        access: Fields = {}
        if document.kind is DocumentKind.SUBAGENT:
            access, audience = self._access(document, report_loss)
        native = write_fields(fields, audience, fmt, self._source, self._target, report_loss)
        leading = {key: native[key] for key in ("name", "description") if key in native}
        return leading | fmt.set | access | native

    def _access(self, document: Document, report_loss: ReportLoss) -> tuple[Fields, Audience]:
        """A provider's own spelling of the toolset replaces ours, and concerns no other."""
        target, audience = self._target, document.audience
        if target.is_layout:
            return write_toolset(
                document.tools, self._form.access, target.tools, ignore_loss
            ), audience
        if not self._form.access.keys.isdisjoint(target.own(audience.own)):
            return {}, audience
        if (theirs := self._source.subagents) and self._source.name in audience.own:
            own = audience.own[self._source.name]
            rest = {key: value for key, value in own.items() if key not in theirs.access.keys}
            if theirs.access.style == "permissions" and _is_finer(own.get(theirs.access.deny)):
                report_loss(
                    "access-widens",
                    "access widens: permissions that ask or name patterns are lost",
                    "review it",
                )
            audience = Audience(audience.providers, {**audience.own, self._source.name: rest})
        return write_toolset(document.tools, self._form.access, target.tools, report_loss), audience

    def _knows(self, model: object) -> bool:
        known = self._target.models
        return bool(known) and re.fullmatch(known, str(model)) is not None

    def _rule_head(self, rule: Document, report_loss: ReportLoss) -> str:
        fmt, fields, description = self._form, dict(rule.fields), rule.description
        fields.pop("description", None)
        if rule.activation is Activation.AUTO and not description:
            description = summary(rule)
        marks, with_globs, with_description = self._modes.spelling(
            rule.activation, bool(rule.globs), bool(description)
        )
        values: Fields = {"name": slug(rule.name)} if rule.activation in fmt.named else {}
        is_key = with_description and "description" in fmt.written_as
        if is_key:
            values["description"] = _uncut(description, report_loss)
        if with_globs:
            comma = fmt.globs_style == "comma"
            values[fmt.globs] = ",".join(globs.expanded(rule.globs)) if comma else list(rule.globs)
        elif rule.globs and not globs.EVERYTHING.issuperset(rule.globs):
            report_loss(
                "activation",
                f"the globs of a rule that is {rule.activation} have no place",
                "left out",
            )
        values |= marks
        if fields or rule.audience is not EVERYONE:
            values |= write_fields(
                fields, rule.audience, fmt, self._source, self._target, report_loss
            )
        return self._head(values, "" if is_key else description, report_loss)

    def _head(self, values: Fields, description: str, report_loss: ReportLoss) -> str:
        """A description that may not be a key is a comment: the agent skips it, and we read it."""
        fmt = self._form
        if fmt.header == "lines":
            if description:
                report_loss(
                    "key", "the description would make the rule automatic", "it is left out"
                )
            return _lines(values, fmt.globs)
        head = "" if fmt.header == "none" else header(values)
        if not description or fmt.header == "none":
            return head
        quoted = json.dumps(_uncut(description, report_loss), ensure_ascii=False)
        return _with_comments(head, [f"# description: {quoted}\n"])


def _with_comments(head: str, lines: list[str]) -> str:
    return "---\n" + "".join(lines) + (head.removeprefix("---\n") or "---\n")


def comments(document: Document) -> list[str]:
    """The lines of the front matter that people wrote for each other."""
    return _COMMENT.findall(document.head)


def _is_finer(permissions: object) -> bool:
    verdicts = permissions.values() if isinstance(permissions, dict) else [permissions]
    return any(verdict not in (None, "allow", "deny") for verdict in verdicts)


def _uncut(description: str, report_loss: ReportLoss) -> str:
    if "---" not in description:
        return description
    report_loss(
        "reworded", '"---" in the description would end the front matter', 'it becomes "--"'
    )
    return re.sub(r"-{3,}", "--", description)


def _lines(values: Fields, bare: str) -> str:
    """For a reader that splits each line at its colon, and at most takes off a pair of quotes."""
    lines = []
    for key, value in values.items():
        if key == bare:
            text = value if isinstance(value, str) else ",".join(value)
        elif not isinstance(value, str):
            text = scalar_text(value)
        elif "\\" in (text := scalar_text(line := " ".join(value.split()))):
            text = line if "'" in line else f"'{line}'"
        lines.append(f"{key}: {text}\n")
    return f"---\n{''.join(lines)}---\n"


def _structured(path: str, values: Fields, fmt: DocumentFormat, body: str) -> str:
    values = {key: value for key, value in values.items() if value is not None}
    is_plain = all(isinstance(v, str) and k.isidentifier() for k, v in values.items())
    if not (path.endswith(".toml") and is_plain):
        return structured.rewrite(path, "", {**values, fmt.body: body})
    lines = [f"{key} = {_toml_string(value)}\n" for key, value in values.items()]
    return f"{''.join(lines)}{fmt.body} = {toml_text(body)}\n"


def _toml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")


def toml_text(text: str) -> str:
    """On lines of its own, so that people can read it and diffs stay small."""
    if "'''" not in text and not _CONTROL.search(text):
        return f"'''\n{text}'''"
    return '"""\n' + "\n".join(_toml_string(line)[1:-1] for line in text.split("\n")) + '"""'
