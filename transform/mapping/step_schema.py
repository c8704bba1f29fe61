"""The keys of a rule's steps."""

import ast
import re
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from transform.core.models import InvalidValue, Model, Regex, Strings


def _parses_as_python(code: str, mode: str) -> bool:
    try:
        ast.parse(code, mode=mode)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _python_validator(kind: str, *, pattern: str = ".+", mode: str = "exec") -> AfterValidator:
    """Return a validator for Python code that parses in `mode` and matches `pattern`."""

    def check(code: str) -> str:
        stripped = code.strip()
        if not (_parses_as_python(stripped, mode) and re.fullmatch(pattern, stripped, re.DOTALL)):
            raise InvalidValue(f'"{code}" is not a Python {kind}', "correct it")
        return code

    return AfterValidator(check)


_Expression = Annotated[str, _python_validator("expression", mode="eval")]
_ModuleName = Annotated[str, _python_validator("module name", pattern=r"\w+(?:\.\w+)*")]
_Import = Annotated[str, _python_validator("import", pattern=r"(?:import|from) [^\n]+")]
_PlainPath = Annotated[str, Field(pattern=r"^[^\"'\\{}\n]+$")]


class Sections(Model):
    keep: Strings = Field(
        default=(), description="Keep only the sections with these headings. * matches any text."
    )
    drop: Strings = Field(default=(), description="Drop the sections with these headings.")
    optional: bool = Field(
        default=False, description="Allow a heading that is in none of the rule's files."
    )
    why: str = Field(default="", description="The reason, which the report gives for these lines.")


class DropLines(Model):
    pattern: Regex = Field(description="A regular expression. Each line that a match touches goes.")
    why: str = Field(description="The reason, which the report gives for these lines.")
    within: Literal["prose", "code"] | None = Field(
        default=None, alias="in", description="Match only outside or only inside Markdown code."
    )
    optional: bool = Field(
        default=False, description="Allow the pattern to match in none of the rule's files."
    )


class Headings(Model):
    shift: int = Field(
        ge=-5, le=5, description="How many levels to move headings down. Negative moves them up."
    )


class FrontMatter(Model):
    set: dict[str, Any] = Field(
        default={},
        description="Keys to add or replace. Each text is a template, and one that is a single "
        "{{ expression }} keeps the expression's type.",
    )
    rename: dict[str, str] = Field(default={}, description="The new name of each old key.")
    drop: Strings = Field(default=(), description="Keys to remove. * removes all.")
    format: Literal["yaml", "toml", "json"] | None = Field(
        default=None, description="Convert the front matter to this format."
    )


class Replace(Model):
    old: str = Field(default="", description="Literal text to find.")
    pattern: Regex = Field(default="", description="A regular expression to find.")
    new: str = Field(
        description="A template for the replacement. "
        r"With pattern, \1 and {{ match[1] }} are the first group."
    )
    within: Literal["prose", "code"] | None = Field(
        default=None,
        alias="in",
        description="Replace only outside or only inside Markdown code, never in front matter.",
    )
    optional: bool = Field(
        default=False, description="Allow the text to be in none of the rule's files."
    )
    why: str = Field(
        default="", description="With a reason, the lines that change are listed as left out."
    )

    @model_validator(mode="after")
    def _has_old_or_pattern(self) -> Self:
        if bool(self.old) == bool(self.pattern):
            raise InvalidValue("replace needs something to find", "give either old or pattern")
        return self


class LiftComments(Model):
    keep: Strings = Field(
        default=("TODO", "FIXME", "NOTE", "XXX"),
        description="Comments with these keys stay in the text.",
    )


class Fill(Model):
    region: str = Field(
        default="context",
        description="The name of the region, which runs from <!-- name --> to <!-- endname -->.",
    )
    placeholders: Strings = Field(
        default=(), description="The text of other comments that are replaced by the region."
    )
    template: str = Field(
        description="A template for the content: inline, or the name of a .j2 file."
    )
    optional: bool = Field(
        default=False, description="Allow the region to be in none of the rule's files."
    )


class Python(Model):
    paths: dict[str, _PlainPath] = Field(
        default={}, description="The new path of each old one, besides those that the rules move."
    )
    imports: dict[_ModuleName, _ModuleName] = Field(
        default={}, description="The new name of each old module or package."
    )
    expressions: dict[_Expression, _Expression] = Field(
        default={}, description="The replacement for each old expression."
    )
    add_imports: tuple[_Import, ...] = Field(
        default=(), description="Import statements to add where a new expression needs them."
    )
    optional: bool = Field(
        default=False,
        description="Allow an old path, import or expression that is in none of the rule's files.",
    )


class Override(Model):
    hash: Strings = Field(
        default=(),
        description="The hash of the Python that is replaced. Without it, an error gives the hash.",
    )
    template: str = Field(
        description="A template for the TypeScript: inline, or the name of a .j2 file."
    )


class Port(Model):
    runtime: str = Field(
        description="The path of the runtime file. Modules that share it can import each other."
    )
    exclude: dict[str, str] = Field(
        default={},
        description="Each function, Class.method or __main__ to leave out, with the reason.",
    )
    override: dict[str, Override] = Field(
        default={},
        description="Your own TypeScript for a function, a Class.method or __main__.",
    )


class Step(Model):
    """A step makes one edit, and has exactly one of these keys."""

    sections: Sections | None = Field(default=None, description="Keep or drop sections.")
    drop_lines: DropLines | None = Field(default=None, description="Drop lines of the body.")
    headings: Headings | None = Field(default=None, description="Change the level of headings.")
    front_matter: FrontMatter | None = Field(default=None, description="Edit the front matter.")
    replace: Replace | None = Field(default=None, description="Find and replace text.")
    template: str | None = Field(
        default=None, description="A template for the new body: inline, or the name of a .j2 file."
    )
    lift_comments: LiftComments | None = Field(
        default=None, description="Move <!-- key: value --> comments into the front matter."
    )
    fill: Fill | None = Field(
        default=None, description="Put generated text in a region that comments mark."
    )
    rename: Strings | None = Field(default=None, description="Apply the renames of these catalogs.")
    python: Python | None = Field(
        default=None, description="Edit the paths, imports and expressions of Python code."
    )
    port: Port | None = Field(
        default=None, description="Translate Python to TypeScript. This must be the last step."
    )
    drop_existing: Literal[True, "near"] | None = Field(
        default=None,
        description="Drop the sections that the target file already has; with near, in any words.",
    )
    use: str | None = Field(
        default=None, description="Run the steps that the mapping lists under this name."
    )

    @model_validator(mode="after")
    def _has_one_key(self) -> Self:
        if len(self._given_keys()) != 1:
            raise InvalidValue("a step does exactly one thing", "start each step with its own dash")
        return self

    @cached_property
    def name(self) -> str:
        return self._given_keys()[0]

    def _given_keys(self) -> list[str]:
        return [key for key, value in self if value is not None]
