"""The keys of a mapping file. Their descriptions reach editors through `transform schema`."""

import ast
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from transform.core.models import InvalidValue, JobName, Model, Regex, Strings
from transform.mapping.shapes import check_shape
from transform.sync.units import EditPolicy

_KEYS_BY_WRITE = {
    "block": ("id", "before", "after", "header"),
    "keys": ("at", "select", "own", "seed"),
    "once": ("otherwise",),
}
"""The keys of a rule that only have an effect with one value of `write`."""


def _check_mode(mode: str) -> str:
    if not re.fullmatch(r"(?:0o?)?[4-7][0-7]{2}", mode):
        cause = f'"{mode}" is not a file mode'
        raise InvalidValue(cause, 'write three octal digits, such as "755"')
    return mode


def _check_roots(roots: tuple[str, ...]) -> tuple[str, ...]:
    for root in roots:
        if not root.strip("/"):
            raise InvalidValue(f'"{root}" names no folder', "write the source folder's name")
    return roots


def _check_source_path(path: str) -> str:
    if path.startswith("/"):
        raise InvalidValue(f'"{path}" is an absolute path', "write it relative to the source")
    return path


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
_Roots = Annotated[Strings, AfterValidator(_check_roots)]
_SourcePath = Annotated[str, AfterValidator(_check_source_path)]
_FileMode = Annotated[str, AfterValidator(_check_mode)]
_Shape = Annotated[Any, AfterValidator(check_shape)]


class Sections(Model):
    keep: Strings = Field(
        default=(), description="Keep only the sections with these headings. * matches any text."
    )
    drop: Strings = Field(default=(), description="Drop the sections with these headings.")
    optional: bool = Field(
        default=False, description="Allow a heading that is in none of the rule's files."
    )


class Headings(Model):
    shift: int = Field(
        ge=-5, le=5, description="How many levels to move headings down. Negative moves them up."
    )


class FrontMatter(Model):
    set: dict[str, Any] = Field(
        default={}, description="Keys to add or replace. Text values are templates."
    )
    rename: dict[str, str] = Field(default={}, description="The new name of each old key.")
    drop: Strings = Field(default=(), description="Keys to remove. * removes all.")


class Replace(Model):
    old: str = Field(default="", description="Literal text to find.")
    pattern: Regex = Field(default="", description="A regular expression to find.")
    new: str = Field(
        description=r"A template for the replacement. With pattern, \1 is the first group."
    )
    optional: bool = Field(
        default=False, description="Allow the text to be in none of the rule's files."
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
    drop_existing: Literal[True] | None = Field(
        default=None, description="Drop the sections that the target file already has."
    )

    @model_validator(mode="after")
    def _has_one_key(self) -> Self:
        if len(self._given_keys()) != 1:
            raise InvalidValue("a step does exactly one thing", "start each step with its own dash")
        return self

    @property
    def name(self) -> str:
        return self._given_keys()[0]

    def _given_keys(self) -> list[str]:
        return [key for key, value in self if value is not None]


class Selection(Model):
    """These keys choose the source files of a rule or a catalog."""

    sources: Strings = Field(
        default=(), alias="from", description="The source files: paths, globs and {captures}."
    )
    exclude: Strings = Field(default=(), description="Patterns of source files to leave out.")
    when: str = Field(
        default="", description="An expression. Files for which it is false are left out."
    )


class Rule(Selection):
    """A rule says which source files to take, how to edit them, and where to write them."""

    name: str = Field(
        default="",
        description="A name by which a mapping that extends this one replaces or drops the rule.",
    )
    group: str = Field(default="", description="The group, which --only and without can name.")
    to: str = Field(description="A template for the target path.")
    each: tuple[dict[str, Any], ...] = Field(
        default=(), description="Rows of variables. The rule is repeated for each row."
    )
    for_each: str = Field(
        default="", description="An expression. The rule is repeated for each `item` of its value."
    )
    write: Literal["file", "block", "keys", "once"] = Field(
        default="file",
        description="Write a whole file, a block in a file, single keys, or a file only once.",
    )
    optional: bool = Field(default=False, description="Allow the rule to match no files.")
    join: bool = Field(
        default=False, description="Join the sources whose captures lead to the same target."
    )
    generate: str | None = Field(
        default=None, description="A template that makes the content from all matched `files`."
    )
    steps: tuple[Step, ...] = Field(default=(), description="The edits to make, in order.")
    references: bool = Field(default=True, description="Rewrite references to moved files.")
    mode: _FileMode | None = Field(default=None, description='The file mode, such as "755".')
    id: str = Field(
        default="", description="The block's name. By default it is made from the source path."
    )
    before: str = Field(
        default="", description="A new block goes before the last line that equals this."
    )
    after: str = Field(
        default="", description="A new block goes after the first line that equals this."
    )
    header: str = Field(
        default="", description="A template for the start of the file, if it has to be created."
    )
    otherwise: str = Field(
        default="",
        description="The path to keep in sync instead, if the user already has a file at `to`.",
    )
    at: Strings = Field(
        default=(), description="The key under which to write: a.b, or a list of keys."
    )
    select: Strings = Field(
        default=(), description="The key of the source to take, instead of all of it."
    )
    own: Literal["keys", "items"] = Field(
        default="keys",
        description="With items, the job owns single items of lists, and not whole lists.",
    )
    seed: bool = Field(
        default=False, description="Write each key once, and then leave it to the user."
    )

    @model_validator(mode="after")
    def _keys_suit_write(self) -> Self:
        for write, keys in _KEYS_BY_WRITE.items():
            if write == self.write:
                continue
            for key in keys:
                if key in self.model_fields_set:
                    raise InvalidValue(f'"{key}" has no effect here', f"add write: {write}")
        return self

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        if not self.sources and self.generate is None:
            raise InvalidValue("the rule has no content", 'add "from" or "generate"')
        return self

    @model_validator(mode="after")
    def _has_one_anchor(self) -> Self:
        if self.before and self.after:
            raise InvalidValue('the rule has both "before" and "after"', "keep one")
        return self

    @model_validator(mode="after")
    def _steps_suit_write(self) -> Self:
        if self.write != "block" and any(step.drop_existing for step in self.steps):
            cause = "drop_existing compares with text around a block"
            raise InvalidValue(cause, "add write: block")
        ports_early = any(step.port for step in self.steps[:-1])
        if ports_early or (self.port and self.write != "file"):
            raise InvalidValue("port makes a whole file", "make it the last step, with write: file")
        return self

    @property
    def port(self) -> Port | None:
        return self.steps[-1].port if self.steps else None


class Rename(Model):
    old: str = Field(
        description="A template for the entry's old name. If it is empty, nothing is renamed."
    )
    new: str = Field(description="A template for the entry's new name.")
    within: str = Field(
        default="", description="Rename only in the files below this source folder."
    )


class Catalog(Selection):
    """A catalog is a table of source files in which every rule can look things up."""

    for_each: str = Field(
        default="", description="An expression. A file has one entry for each `item` of its value."
    )
    vars: dict[str, str] = Field(
        default={}, description="Templates for further variables of each entry."
    )
    key: str = Field(
        default="{{ path }}",
        description="A template for an entry's key. Of entries with one key, the first is kept.",
    )
    ids: str = Field(
        default="",
        description="A template that lists candidates for an entry's `id`, one a line, best first. "
        "Entries that have the same candidate all move on to their next one.",
    )
    reserved: Strings = Field(default=(), description="Names that no entry may have as its `id`.")
    renames: tuple[Rename, ...] = Field(
        default=(), description="The names that the rename step replaces, for each entry."
    )


class Skip(Model):
    path: Strings = Field(description="Patterns of the source files to skip.")
    why: str = Field(description="The reason, which the report shows.")


class Group(Model):
    requires: Strings = Field(
        default=(), description="The group is left out if any of these patterns matches no file."
    )


class References(Model):
    roots: _Roots = Field(
        default=(), description="The names by which paths in the texts refer to the source folder."
    )
    paths: dict[_SourcePath, str] = Field(
        default={},
        description="The target path of each source path. A folder with a last / covers all in it.",
    )
    commands: dict[str, str | None] = Field(
        default={}, description="The new name of each /command, or null if it has no successor."
    )
    names: bool = Field(
        default=False, description="Also rewrite code spans that hold just a renamed file's name."
    )


class Mapping(Model):
    """A mapping tells transform how to turn a source tree into files of the target."""

    version: Literal[1] = Field(description="The version of the mapping format.")
    name: JobName = Field(description="The job's name, which also prefixes its markers.")
    description: str = Field(default="", description="One line that says what the mapping does.")
    extends: str = Field(
        default="",
        description="The mapping to inherit from: a built-in one, or a file relative to this one.",
    )
    without: Strings = Field(
        default=(), description="The names or groups of inherited rules to leave out."
    )
    vars: dict[str, Any] = Field(
        default={}, description="Template variables, which --var overrides."
    )
    data: dict[str, str] = Field(
        default={}, description="Variables that each hold a JSON, TOML or YAML source file's data."
    )
    shapes: dict[str, _Shape] = Field(
        default={}, description="For each pattern, the shape that the data of its files must have."
    )
    catalogs: dict[str, Catalog] = Field(
        default={}, description="Variables that each hold a table of source files."
    )
    root: Strings = Field(
        default=(),
        description="Folders below --source. The first that satisfies `requires` is the source.",
    )
    requires: Strings = Field(
        default=(), description="Patterns that must each match a source file, or the run stops."
    )
    missing: Literal["error", "warn"] = Field(
        default="error",
        description="Whether a rule that matches no files is an error or a warning.",
    )
    edits: EditPolicy = Field(
        default=EditPolicy.MERGE, description="Whether hand edits are merged, or are conflicts."
    )
    groups: dict[str, Group] = Field(default={}, description="Conditions for groups of rules.")
    references: References = Field(
        default=References(), description="References to rewrite, besides those to moved files."
    )
    rules: tuple[Rule, ...] = Field(default=(), description="What to write, and where.")
    skip: tuple[Skip, ...] = Field(
        default=(), description="Source files that are left behind on purpose."
    )
    follow_ups: Strings = Field(
        default=(), description="Templates for what a person should do after the first run."
    )
