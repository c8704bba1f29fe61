"""The keys of a mapping file. Descriptions reach editors through `transform schema`."""

import ast
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from transform.core.models import InvalidValue, JobName, Model, Regex, Strings
from transform.mapping.shapes import check_shape
from transform.sync.units import EditPolicy


def _about(description: str, default: Any) -> Any:
    return Field(default, description=description)


def _mode(mode: str) -> str:
    if not re.fullmatch(r"(?:0o?)?[4-7][0-7]{2}", mode):
        raise InvalidValue(
            f'"{mode}" is not a file mode', 'write three octal digits, such as "755"'
        )
    return mode


class Sections(Model):
    keep: Strings = _about("Keep only the sections with these headings. * is any text.", ())
    drop: Strings = _about("Drop the sections with these headings.", ())
    optional: bool = _about("A heading may match in none of the rule's files.", False)


class Headings(Model):
    shift: int = Field(ge=-5, le=5, description="Levels to move down by; negative moves up.")


class FrontMatter(Model):
    set: dict[str, Any] = _about("Keys to add or replace. Text values are templates.", {})
    rename: dict[str, str] = _about("Old key: new key.", {})
    drop: Strings = _about("Keys to remove. * removes all.", ())


class Replace(Model):
    old: str = _about("Literal text to find.", "")
    pattern: Regex = _about("A regular expression to find.", "")
    new: str = Field(description=r"A template. With pattern, \1 is the first group.")
    optional: bool = _about("It may be found in none of the rule's files.", False)

    @model_validator(mode="after")
    def _finds_one_way(self) -> Self:
        if bool(self.old) == bool(self.pattern):
            raise InvalidValue("replace needs something to find", "give either old or pattern")
        return self


class LiftComments(Model):
    keep: Strings = _about("Keys that are remarks, and stay.", ("TODO", "FIXME", "NOTE", "XXX"))


class Fill(Model):
    region: str = _about("Fills from <!-- name --> to <!-- endname -->.", "context")
    placeholders: Strings = _about("Other comments that stand for the region.", ())
    template: str = Field(description="Makes the content. Inline, or the name of a .j2 file.")
    optional: bool = _about("It may be found in none of the rule's files.", False)


def _python(form: str, pattern: str = ".+") -> AfterValidator:
    def check(code: str) -> str:
        try:
            ast.parse(code.strip(), mode="eval" if form == "expression" else "exec")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise InvalidValue(f'"{code}" is not a Python {form}', "correct it") from None
        if not re.fullmatch(pattern, code.strip(), re.DOTALL):
            raise InvalidValue(f'"{code}" is not a Python {form}', "correct it")
        return code

    return AfterValidator(check)


_Expression = Annotated[str, _python("expression")]
_Module = Annotated[str, _python("module name", r"\w+(?:\.\w+)*")]
_Import = Annotated[str, _python("import", r"(?:import|from) [^\n]+")]
_PlainPath = Annotated[str, Field(pattern=r"^[^\"'\\{}\n]+$")]


class Python(Model):
    paths: dict[str, _PlainPath] = _about("Old path: new, beyond the mapping's own moves.", {})
    imports: dict[_Module, _Module] = _about("Old module or package: new.", {})
    expressions: dict[_Expression, _Expression] = _about("Old expression: new.", {})
    add_imports: tuple[_Import, ...] = _about(
        "Statements, added where a new expression needs them.", ()
    )
    optional: bool = _about("An old one may be found in none of the rule's files.", False)


class Override(Model):
    hash: Strings = _about("Of the Python that it stands for. The error tells the hash.", ())
    template: str = Field(description="The TypeScript. Inline, or the name of a .j2 file.")


class Port(Model):
    runtime: str = Field(
        description="The runtime's path. Modules that share it can import each other."
    )
    exclude: dict[str, str] = _about("function, Class.method or __main__: the reason.", {})
    override: dict[str, Override] = _about("Such a name: what is written in its place.", {})


class Step(Model):
    """One edit. Give exactly one key."""

    sections: Sections | None = None
    headings: Headings | None = None
    front_matter: FrontMatter | None = None
    replace: Replace | None = None
    template: str | None = _about("Makes the new body. Inline, or the name of a .j2 file.", None)
    lift_comments: LiftComments | None = _about("<!-- key: value --> to front matter.", None)
    fill: Fill | None = _about("Put generated text in place of a comment.", None)
    rename: Strings | None = _about("Make the renames of these catalogs.", None)
    python: Python | None = _about("Edit Python's paths, imports and expressions.", None)
    port: Port | None = _about("Translate Python to TypeScript. The last step.", None)
    drop_existing: Literal[True] | None = _about("Drop sections that the target has.", None)

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise InvalidValue("a step does exactly one thing", "start each step with its own dash")
        return self

    @property
    def name(self) -> str:
        return next(name for name, value in self if value is not None)


_ONLY_WITH = {
    "block": ("id", "before", "after", "header"),
    "keys": ("at", "select", "own", "seed"),
    "once": ("otherwise",),
}


class Selection(Model):
    sources: Strings = Field((), alias="from", description="Paths, globs and {captures}.")
    exclude: Strings = _about("Patterns to pass over.", ())
    when: str = _about("An expression. Files for which it is false are passed over.", "")


class Rule(Selection):
    name: str = _about("Lets a mapping that extends this one replace or drop the rule.", "")
    group: str = _about("For --only.", "")
    to: str = Field(description="The target path: a template.")
    each: tuple[dict[str, Any], ...] = _about("Repeat the rule with each row's variables.", ())
    for_each: str = _about("An expression. Repeat the rule with each `item` of its value.", "")
    write: Literal["file", "block", "keys", "once"] = "file"
    optional: bool = _about("The rule may match nothing.", False)
    join: bool = _about("Join sources whose captures lead to one target.", False)
    generate: str | None = _about("A template that makes the content from all `files`.", None)
    steps: tuple[Step, ...] = ()
    references: bool = _about("Rewrite references to moved files.", True)
    mode: Annotated[str, AfterValidator(_mode)] | None = _about('Such as "755".', None)
    id: str = _about("The block's name. By default it is made from the source path.", "")
    before: str = _about("A new block goes before the last such line.", "")
    after: str = _about("A new block goes after the first such line.", "")
    header: str = _about("A template for what a missing file starts as.", "")
    otherwise: str = _about("Where the seed is kept in sync if the user has that file.", "")
    at: Strings = _about("The key under which to write: a.b, or a list of keys.", ())
    select: Strings = _about("The key of the source to take, instead of all of it.", ())
    own: Literal["keys", "items"] = _about("items owns the items of lists, not lists.", "keys")
    seed: bool = _about("Write each key once, and then leave it to the user.", False)

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        for write, keys in _ONLY_WITH.items():
            if write != self.write and (stray := [k for k in keys if k in self.model_fields_set]):
                raise InvalidValue(f'"{stray[0]}" has no effect here', f"add write: {write}")
        if not self.sources and self.generate is None:
            raise InvalidValue("the rule has no content", 'add "from" or "generate"')
        if self.before and self.after:
            raise InvalidValue("a block has one anchor", 'keep "before" or "after"')
        if self.write != "block" and any(step.drop_existing for step in self.steps):
            raise InvalidValue(
                "drop_existing compares with text around a block", "add write: block"
            )
        if any(step.port for step in self.steps[: -1 if self.write == "file" else None]):
            raise InvalidValue("port makes a whole file", "make it the last step, with write: file")
        return self

    @property
    def port(self) -> Port | None:
        return self.steps[-1].port if self.steps else None


class Rename(Model):
    old: str = Field(description="How texts spell the entry now. If empty, nothing is renamed.")
    new: str
    within: str = _about("The source folder in whose files the spelling means this entry.", "")


class Catalog(Selection):
    """A table of source files that every rule can look things up in."""

    for_each: str = _about("An expression. A file has one entry for each `item` of it.", "")
    vars: dict[str, str] = _about("Templates for further variables of each entry.", {})
    key: str = _about("What an entry is looked up by. The first with a key counts.", "{{ path }}")
    ids: str = _about("A template with one wish a line. `id` is the first that is unique.", "")
    reserved: Strings = _about("Ids that no entry gets.", ())
    renames: tuple[Rename, ...] = _about("What the rename step replaces, for each entry.", ())


class Skip(Model):
    path: Strings
    why: str


class Group(Model):
    requires: Strings = _about("If the source lacks any of these, the group is left out.", ())


class References(Model):
    roots: Strings = _about("How texts spell the source folder.", ())
    paths: dict[str, str] = _about("Source path: target path. a/ covers all below a.", {})
    commands: dict[str, str | None] = _about("/old: /new, or null if it has no successor.", {})
    names: bool = _about("Also rewrite code spans that hold just a renamed file's name.", False)


class Mapping(Model):
    """A transform mapping."""

    version: Literal[1]
    name: JobName
    description: str = ""
    extends: str = _about("A built-in mapping, or a file relative to this one.", "")
    without: Strings = _about("Names or groups of inherited rules to leave out.", ())
    vars: dict[str, Any] = _about("Template variables; --var overrides them.", {})
    data: dict[str, str] = _about("Variable: the JSON, TOML or YAML source file it holds.", {})
    shapes: dict[str, Annotated[Any, AfterValidator(check_shape)]] = _about(
        "Pattern: what the data of such files must look like.", {}
    )
    catalogs: dict[str, Catalog] = _about("Variable: the table of source files it holds.", {})
    root: Strings = _about("Folders below --source that may be the real source.", ())
    requires: Strings = _about("Patterns that any true source matches.", ())
    missing: Literal["error", "warn"] = _about("What a rule that matches nothing is.", "error")
    edits: EditPolicy = _about("Whether hand edits are merged, or are conflicts.", EditPolicy.MERGE)
    groups: dict[str, Group] = _about("Conditions for groups of rules.", {})
    references: References = _about("Rewrites beyond those that the rules imply.", References())
    rules: tuple[Rule, ...] = ()
    skip: tuple[Skip, ...] = _about("Source files that are left behind on purpose.", ())
    follow_ups: Strings = _about("What a person should do after applying. Templates.", ())
