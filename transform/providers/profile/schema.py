"""The keys of a provider's profile. One profile serves both reading and writing.

docs/profiles.md is generated from the docstrings of the keys, here and in `settings/`.
"""

# ruff: noqa: RUF012  (pydantic copies mutable defaults)

import re
from collections.abc import Collection, Mapping
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator

from transform.core.models import InvalidValue, Model, Regex, Strings, listed
from transform.core.nodes import Value
from transform.formats import structured

FixedKeys = dict[str, Any]
"""Keys with the values that they must have."""

MANUAL = "disable-model-invocation"
"""The key of a skill that only the user may start."""


class Activation(StrEnum):
    """When an agent loads a rule."""

    ALWAYS = "always"
    SCOPED = "scoped"
    AUTO = "auto"
    MANUAL = "manual"


class DocumentKind(StrEnum):
    """The values are the keys under which a profile describes each kind."""

    SKILL = "skills"
    COMMAND = "commands"
    SUBAGENT = "subagents"
    RULE = "rules"  # read last, since a folder of rules may hold the folders of the others

    @property
    def noun(self) -> str:
        return self.value.removesuffix("s")


class SettingsKey(Model):
    """A key in one of the agent's settings files."""

    file: str
    """The settings file."""
    also: Strings = ()
    """Other names of that file. They are only read."""
    key: Strings
    """The path of keys that leads to the value."""
    value: Any = None
    """The value to write, if the key is no list of names."""
    when: str = ""
    """Write the value only if this folder or file holds anything that is converted."""
    seed: bool = False
    """Write the value once, and leave it to the user from then on."""


class StoredContent(Model):
    """Where an agent keeps one kind of content."""

    path: str = ""
    """Where this kind is written. Without it, the kind is only read."""
    also: Strings = ()
    """The provider's other paths, old ones included. They are read, and never written."""
    loads: Strings = ()
    """Paths of other providers that this agent loads too. It gets no second copy of those."""
    editor_only: bool = False
    """Whether only the vendor's editor loads this, and its CLI does not."""
    from_subfolder: bool = True
    """Whether the agent still loads the root's files when it is started in a subfolder."""

    @cached_property
    def own_paths(self) -> tuple[str, ...]:
        if self.path:
            return self.path, *self.also
        return self.also

    @cached_property
    def loaded_paths(self) -> tuple[str, ...]:
        return *self.own_paths, *self.loads


class NamedKeys(Model):
    """Which of the neutral keys an agent knows, and what it calls them."""

    keys: Strings = ()
    """The neutral keys that the agent honours under the same name."""
    renames: dict[str, str] = {}
    """For each neutral key that the agent calls something else, the agent's name."""
    aliases: dict[str, str] = {}
    """For each other spelling that is read, the neutral key."""
    open: bool = False
    """Whether keys that are not listed are kept too. So are comments and variables."""

    @cached_property
    def native_names(self) -> Mapping[str, str]:
        """The agent's name for each neutral key."""
        return {key: key for key in self.keys} | self.renames

    @cached_property
    def neutral_names(self) -> Mapping[str, str]:
        """The neutral key for each of the agent's names, which are in lower case."""
        names = {native.lower(): neutral for neutral, native in self.native_names.items()}
        for alias, neutral in self.aliases.items():
            names[alias.lower()] = neutral
        return names

    def takes(self, key: str) -> bool:
        return self.open or key in self.native_names


class InstructionFormat(StoredContent):
    """The file whose text the agent always has."""

    imports: str = ""
    """How that file includes another, with `<x>` for the path."""
    imports_below_start: bool = False
    """Whether it skips the import of a file outside the folder in which it was started."""
    no_imports_in: Strings = ()
    """The files in which it leaves an import as text."""
    drops_copies: bool = False
    """Whether it tells two files apart by their bytes, and so reads a copy or a link only once."""
    copy_to: str = ""
    """A file that gets a copy of the shared file's text, in place of an import."""
    nested_copy_to: str = ""
    """The same for a subfolder. It has to be one of the agent's rule files."""
    listed_in: SettingsKey | None = None
    """A list in the agent's settings that has to name the file."""
    named_in: SettingsKey | None = None
    """A setting that gives more names for such files."""
    fallback: Strings = ()
    """Files that the agent reads only where it finds none of the others."""
    fallback_everywhere: bool = False
    """Whether one of the others, found at the start, ends that in every folder."""
    personal: Strings = ()
    """One person's files, which the agent reads too. They are never converted."""
    nested: bool | Literal["start", "always"] = True
    """Whether it reads such a file in a subfolder once it works there. With `start`, it does so
    only if it was started there, and with `always` it reads them all at once."""
    first_only: bool = False
    """Whether the agent reads only the first of `also` and `path` that exists."""
    limit: int = 0
    """The most bytes that it loads, for all files from the root down to a folder together."""
    strips_comments: bool = False
    """Whether its model does not get the HTML comments that stand as blocks, here or in a rule."""
    confined_by: SettingsKey | None = None
    """A setting with which it reads no such file above the folder in which it was started."""
    replaces: str = ""
    """For a personal file: the team's file that the agent then skips. It gets that text too."""

    def is_apart_from(self, shared_file: str) -> bool:
        """Whether the agent needs an import or a copy in order to get the shared file's text."""
        return bool(self.imports or self.copy_to) and shared_file not in self.loaded_paths


class Placeholders(Model):
    """What an agent fills in when a command runs. Of several spellings, the first is written."""

    all: Strings = ()
    """All the arguments."""
    nth: Strings = ()
    """The argument with the number `<x>`."""
    named: Strings = ()
    """The argument with the name `<x>`."""
    shell: Strings = ()
    """The output of the shell command `<x>`. Braces that close it may be nested inside."""
    anywhere: bool = False
    """Whether it runs such a command even where that follows a letter or a backtick."""
    quotes: bool = False
    """Whether the agent quotes the arguments that it puts into a shell command."""
    file: Strings = ()
    """The text of the file `<x>`."""
    folder: Strings = ()
    """The folder of the skill."""
    editor: Strings = ()
    """What only an editor fills in, such as the selection."""
    variables: Strings = ()
    """The agent's own variable `<x>`, which no other agent has."""
    strict: bool = False
    """Whether it fails on a variable that it does not know."""
    first: int = 0
    """The number of the first argument."""
    escape: str = ""
    """What makes an argument's placeholder plain text when it stands before it."""

    @cached_property
    def signs(self) -> frozenset[str]:
        """A text with none of these has no placeholder."""
        spellings = self.all + self.nth + self.named + self.file + self.folder + self.editor
        signs = {spelling[0] for spelling in spellings + self.variables}
        # A backtick is too common to rule a text out.
        return frozenset(signs | {spelling.lstrip("`")[0] for spelling in self.shell})


NO_PLACEHOLDERS = Placeholders.model_construct()


class ToolAccess(Model):
    """How a subagent's tools are restricted."""

    allow: str = ""
    """The key that lists the tools that it may use."""
    deny: str = ""
    """The key that lists the tools that it may not use."""
    style: Literal["list", "comma", "permissions"] = "list"
    """Whether those hold a list, text with commas, or a verdict for each tool."""
    read_only: FixedKeys = {}
    """The keys and values that keep a subagent from changing anything."""
    enforced: bool = True
    """Whether the agent obeys `read_only`. If not, those keys are read, and never relied on."""
    also_changing: Strings = ()
    """Tools besides `Write`, `Edit` and `Bash` by which a subagent could change something."""

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset({self.allow, self.deny, *self.read_only} - {""})


class ManualFile(Model):
    """A file inside a skill that keeps the agent from starting the skill unasked."""

    path: str
    """Its path in the skill's folder."""
    content: FixedKeys
    """The keys and values that it has to hold."""

    @cached_property
    def data(self) -> bytes:
        return structured.rewrite(self.path, "", self.content).encode()


def _check_template(text: str) -> str:
    names = text.count("/{name}") + text.count("/{**name}")
    if text and names != 1:
        raise InvalidValue(f'"{text}" does not say where the name goes', "write folder/{name}.md")
    return text


_Template = Annotated[str, AfterValidator(_check_template)]
_Templates = Annotated[tuple[_Template, ...], BeforeValidator(listed)]


class InlineDocuments(SettingsKey):
    """A key of a settings file under which the agent also finds documents. They are only read."""

    name: str = ""
    """The key that holds the name, if they stand in a list and not under their names."""
    body: Strings
    """The keys that hold the text."""
    more: str = ""
    """A pattern for files with more of the text, with `<x>` for the name."""


class DocumentFormat(NamedKeys, StoredContent):
    """The files of rules, skills, commands or subagents."""

    path: _Template = ""
    """Where they are written. `{name}` stands for the name; `{**name}` also allows folders."""
    also: _Templates = ()
    loads: _Templates = ()
    inline: Annotated[tuple[InlineDocuments, ...], BeforeValidator(listed)] = ()
    """Where settings files define more of them."""
    merges: bool = True
    """Whether the agent keeps only one of those that have the same name. Rules always add up."""
    offered: bool = False
    """Whether the model can start a command by itself, unless its front matter forbids that."""
    hidden_by_skills: bool = False
    """Whether a skill hides the command of the same name. That holds for offered ones anyway."""
    aside: _Template = ""
    """Where a skill goes that must not reach the other agents which load `path`."""
    disabled_in: SettingsKey | None = None
    """A setting that keeps skills from the model: a list of names, or a `value` for each name."""
    off_in: SettingsKey | None = None
    """A setting that switches skills off, with its `value` for each name. It is only read."""
    manual_in: SettingsKey | None = None
    """The same for skills that only the user starts."""
    hidden_by: FixedKeys = {}
    """The front matter that keeps this agent from loading a file of another's."""
    drops: Strings = ()
    """Keys that its files get only for another agent's sake. They are not converted."""
    body: Strings = ("prompt",)
    """The keys that hold the text, in a file that is not Markdown. The first is written."""
    markdown: bool = False
    """Whether the files are Markdown, although their ending says otherwise."""
    header: Literal["yaml", "lines", "none"] = "yaml"
    """Whether the agent reads front matter as YAML, splits each line at its colon, or has none."""
    shows_header: bool = False
    """Whether the model sees the front matter. A file then gets no note that it is generated."""
    requires: Strings = ()
    """The keys without which the agent skips a file. A name or description is made up if needed."""
    set: FixedKeys = {}
    """Keys and values that every file gets. Of skills, only those that the user starts do."""
    limit: int = 0
    """The most characters that the text may have."""
    modes: dict[Activation, Annotated[tuple[FixedKeys, ...], BeforeValidator(listed)]] = {}
    """For each activation that the agent has, its front matter. Of several, the first that fits."""
    editor_modes: tuple[Activation, ...] = ()
    """Those of `modes` that only the vendor's editor has. Its CLI skips such a rule."""
    always_loads: tuple[Activation, ...] = ()
    """Those of `modes` that the agent disregards, so that it loads such a rule always."""
    globs: str = ""
    """The key that holds a rule's patterns."""
    globs_style: Literal["list", "comma"] = "list"
    """Whether the patterns are a list, or text with commas."""
    named: tuple[Activation, ...] = ()
    """The activations whose front matter also holds the rule's name."""
    narrowing: Strings = ()
    """The agent's own keys that limit a rule. A rule that has one gets a file of its own."""
    private: FixedKeys = {}
    """The front matter that marks a document as one person's. Such a document is skipped."""
    switched_off: FixedKeys = {}
    """The front matter that switches a document off. Such a document is skipped."""
    otherwise: Literal["index", "skill"] = "index"
    """What becomes of a rule whose activation the agent lacks."""
    listed_in: SettingsKey | None = None
    """A list in the agent's settings that has to name each file."""
    imports: bool = False
    """Whether the agent expands `@path` in a rule, from the rule's folder."""
    root_link: str = ""
    """The agent's own way to link to the file `<x>`, from the project's root."""
    root_import: str = ""
    """The agent's own way to include the file `<x>`, from the project's root."""
    separator: str = ":"
    """What stands between a folder and a name when the user calls a command."""
    placeholders: Placeholders = NO_PLACEHOLDERS
    """What the agent fills in when a command, skill or subagent runs."""
    access: ToolAccess = ToolAccess.model_construct()
    """How a subagent's tools are restricted."""
    manual_file: ManualFile | None = None
    """The file that keeps a skill for the user alone, if no key does that."""

    @property
    def has_manual_skills(self) -> bool:
        return self.takes(MANUAL) or self.manual_file is not None

    @property
    def switches(self) -> tuple[tuple[SettingsKey, bool], ...]:
        """Each setting that keeps skills from the model, with whether the user still has them."""
        found = [(self.off_in, False), (self.manual_in, True)]
        if self.disabled_in is not None:
            found.append((self.disabled_in, self.disabled_in.value is not None))
        return tuple((setting, stays) for setting, stays in found if setting is not None)

    @property
    def gives_way_to_skills(self) -> bool:
        return self.offered or self.hidden_by_skills

    def is_structured(self, path: str) -> bool:
        return not self.markdown and structured.is_structured(path)

    def honours(self, activation: Activation) -> bool:
        return activation in self.modes and activation not in self.always_loads


class ToolNames(Model):
    """What an agent calls its tools."""

    names: dict[str, Strings] = {}
    """For each neutral name, the agent's names. If there are none, it uses the neutral names."""
    aliases: dict[str, Strings] = {}
    """For each other name that is read, the neutral names."""
    sets: Strings = ()
    """Groups of built-in tools, whose members are named like the tools of a server."""
    mcp: str = ""
    """How it names the tool `<y>` of the server `<x>`."""


def _file_names(value: Value) -> Value:
    """Take the names of the files, if a profile also gives the keys in each."""
    return list(value) if isinstance(value, dict) else value


class Profile(Model):
    """A provider. Loading adds one more key for each kind of setting."""

    name: str = ""
    file: str = ""
    title: str
    """The provider's name for people."""
    docs: str = ""
    """The address of its documentation."""
    confirmed: Strings = ()
    """The kinds that were read in the vendor's documentation or code."""
    tested: Strings = ()
    """The kinds that the conformance suite has seen the vendor's program load."""
    role: Literal["agent", "package", "layout"] = "agent"
    """A package is loaded only once it is installed. A layout holds files for several agents."""
    kin: Strings = ()
    """Providers whose own keys and documents are for this one too."""
    calls: dict[str, str] = {}
    """For each name that a layout has for a provider, our name."""
    signs: Strings = ()
    """Files and folders that show that a project uses the provider."""
    shipped_by: str = ""
    """The manifest of an extension. Beside it, the instruction file is for that one's users."""
    is_editor: bool = False
    """Whether those are also an editor's, and so count only with something for its agent."""
    agents_in: SettingsKey | None = None
    """For a layout: the setting that names the agents which its tool writes for."""
    folders: Strings = ()
    """More folders that are its own. What nothing reads there or under `signs` is listed."""
    never_loaded: Strings = ()
    """Paths that look as if the agent loaded them. `doctor` reports them."""
    left_behind: Strings = ()
    """Its files that have no neutral form. They are listed, and not converted."""
    unread: Annotated[Strings, BeforeValidator(_file_names)] = ()
    """Settings files that hold nothing to convert. Their keys are listed."""
    models: Regex = ""
    """A regular expression that matches the names of the models that it knows."""
    tools: ToolNames = ToolNames.model_construct()
    """What it calls its tools."""
    settings: tuple[SettingsKey, ...] = ()
    """Values that it needs in its settings files."""
    instructions: InstructionFormat | None = None
    """The file whose text it always has."""
    rules: DocumentFormat | None = None
    """Texts that it loads always, for some files, or when they seem to fit."""
    skills: DocumentFormat | None = None
    """Folders with a `SKILL.md`."""
    commands: DocumentFormat | None = None
    """Prompts that the user starts by name."""
    subagents: DocumentFormat | None = None
    """Agents that it can hand a task to."""

    def __eq__(self, other: object) -> bool:
        return self is other  # each is loaded once, and comparing every key is slow

    @property
    def is_layout(self) -> bool:
        return self.role == "layout"

    @property
    def has_instruction_file(self) -> bool:
        return self.instructions is not None and bool(self.instructions.path)

    @property
    def is_writable(self) -> bool:
        formats = self.instructions, self.rules, self.skills
        return any(fmt is not None and fmt.path for fmt in formats)

    @cached_property
    def answers_to(self) -> frozenset[str]:
        """The providers whose own keys it honours. A layout only stores those of others."""
        if self.is_layout:
            return frozenset()
        return frozenset({self.name, *self.kin})

    def is_among(self, providers: Collection[str]) -> bool:
        """Whether it gets what is meant for these providers. A layout gets everything."""
        return self.is_layout or not self.answers_to.isdisjoint(providers)

    def is_confirmed(self, kind: str) -> bool:
        return kind in self.confirmed or kind in self.tested

    def documents(self, kind: DocumentKind) -> DocumentFormat | None:
        return self._documents[kind]

    @cached_property
    def _documents(self) -> Mapping[DocumentKind, DocumentFormat | None]:
        return {kind: getattr(self, kind) for kind in DocumentKind}

    def knows_model(self, model: Value) -> bool:
        return bool(self.models) and re.fullmatch(self.models, str(model)) is not None
