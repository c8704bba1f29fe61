"""The keys of a mapping file. Their descriptions reach editors through `transform schema`."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from transform.core.models import InvalidValue, JobName, Model, Regex, Strings
from transform.mapping.shapes import check_shape
from transform.mapping.step_schema import Port, Step
from transform.sync.units import EditPolicy

_KEYS_BY_WRITE = {
    "block": ("id", "before", "after", "header", "seed"),
    "keys": ("at", "select", "own", "seed"),
    "once": ("otherwise",),
}
"""The keys of a rule that only have an effect with some values of `write`."""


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
    if not path.strip("/"):
        raise InvalidValue(f'"{path}" names no file or folder', "write a path as the texts have it")
    return path


_Name = Annotated[str, Field(pattern=r"^[\w-]+$")]
_Roots = Annotated[Strings, AfterValidator(_check_roots)]
_SourcePath = Annotated[str, AfterValidator(_check_source_path)]
_FileMode = Annotated[str, AfterValidator(_check_mode)]
_Shape = Annotated[Any, AfterValidator(check_shape)]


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
    to: str = Field(
        default="", description="A template for the target path. Without it, files stay in place."
    )
    move: bool = Field(
        default=False, description="Remove the source file, and make all references to it follow."
    )
    each: tuple[dict[str, Any], ...] = Field(
        default=(), description="Rows of variables. The rule is repeated for each row."
    )
    for_each: str = Field(
        default="", description="An expression. The rule is repeated for each `item` of its value."
    )
    write: Literal["file", "block", "keys", "once", "edit"] = Field(
        default="file",
        description="Write a whole file, a block in a file, single keys, or a file only once. "
        "With edit, the steps run on the file that the target has.",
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
        default=False,
        description="Write the block or each key once, and then leave it to the user.",
    )

    @model_validator(mode="after")
    def _keys_suit_write(self) -> Self:
        suitable = _KEYS_BY_WRITE.get(self.write, ())
        for write, keys in _KEYS_BY_WRITE.items():
            for key in keys:
                if key in self.model_fields_set and key not in suitable:
                    raise InvalidValue(f'"{key}" has no effect here', f"add write: {write}")
        return self

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        has_content = bool(self.sources) or self.generate is not None
        if self.write == "edit":
            if has_content or not self.steps:
                cause = "write: edit runs steps on the target's own file"
                raise InvalidValue(cause, 'give "to" and "steps", and no "from" or "generate"')
        elif not has_content:
            raise InvalidValue("the rule has no content", 'add "from" or "generate"')
        return self

    @model_validator(mode="after")
    def _suits_a_change_in_place(self) -> Self:
        if self.move and not self.to:
            raise InvalidValue("the rule moves files to nowhere", 'add "to"')
        makes_a_new_file = self.write != "file" or self.generate is not None or self.join
        if self.move and makes_a_new_file:
            cause = "move takes one whole file to one path"
            raise InvalidValue(cause, 'drop "move", or "write", "generate" and "join"')
        if not self.to and (makes_a_new_file or self.port):
            raise InvalidValue('the key "to" is missing', "add it")
        if self.move and self.port:
            raise InvalidValue("port cannot move a file", 'drop "move"')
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
    def is_in_place(self) -> bool:
        return self.move or not self.to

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
    all_or_none: bool = Field(
        default=False, description="If one of its files is in conflict, write none of them."
    )


class Forbid(Model):
    pattern: Regex = Field(description="A regular expression that no result may match.")
    why: str = Field(description="What a match means, which the error says.")
    path: Strings = Field(default=(), description="Check only the results with these paths.")
    within: Literal["prose", "code"] | None = Field(
        default=None, alias="in", description="Check only outside or only inside Markdown code."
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
    renamed: dict[_Name, str] = Field(
        default={}, description="The new name of each skill, subagent or other single word."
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
    steps: dict[str, tuple[Step, ...]] = Field(
        default={}, description="Lists of steps by name, which any rule can use."
    )
    rules: tuple[Rule, ...] = Field(default=(), description="What to write, and where.")
    skip: tuple[Skip, ...] = Field(
        default=(), description="Source files that are left behind on purpose."
    )
    scope: Strings = Field(
        default=(), description="Patterns of the source files that have to be mapped or skipped."
    )
    forbid: tuple[Forbid, ...] = Field(
        default=(), description="What must not be left in the files that the rules write."
    )
    follow_ups: Strings = Field(
        default=(), description="Templates for what a person should do after the first run."
    )
