"""After any moves, each link leads to the same content. An independent parser reads the links."""

import posixpath
import random
from html.parser import HTMLParser
from urllib.parse import quote, unquote

import pytest
from markdown_it import MarkdownIt

FOLDERS = ["", "a", "b", "a/b", "a/a", "b/x y", "é"]
NAMES = ["a.md", "b.md", "index.md", "x y.md", "q(1).md", "ü.md", "p.png", "50%.md"]
FORMS = [
    "[t]({})",
    '![t]({} "title")',
    "[t](<{}#part>)",
    '<a href="{}">t</a>',
    "<div>\n<img src='{}'>\n</div>",
    "> - [t][r{number}]\n\n[r{number}]: {}",
]


class Addresses(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(MarkdownIt().render(text))

    def handle_starttag(self, tag, attributes):
        self.found += [value for name, value in attributes if name in ("href", "src")]


def random_path(chance):
    return posixpath.join(chance.choice(FOLDERS), chance.choice(NAMES))


def random_tree(chance):
    paths = sorted({random_path(chance) for _ in range(14)})
    files = {}
    for identity, path in enumerate(paths):
        paragraphs = [f"File {identity}"]
        for number in range(4 if path.endswith(".md") else 0):
            goal = chance.choice(paths)
            relative = posixpath.relpath(f"/{goal}", posixpath.dirname(f"/{path}"))
            address = quote(chance.choice([relative, f"./{relative}", f"/{goal}"]))
            paragraphs.append(chance.choice(FORMS).format(address, number=number))
        files[path] = "\n\n".join(paragraphs) + "\n"
    return files


def goals(project):
    """Return, by each file's first line, the first lines of the files that it links to."""
    texts = {path: project.read(path) for path in project.snapshot() if path[-3:] in (".md", "png")}
    found = {}
    for path, text in texts.items():
        addresses = [unquote(each.partition("#")[0]) for each in Addresses(text).found]
        paths = [posixpath.join("/", posixpath.dirname(path), each) for each in addresses]
        linked = [texts.get(posixpath.normpath(each)[1:], "dead") for each in paths]
        found[text.split("\n")[0]] = [each.split("\n")[0] for each in linked]
    return found


@pytest.mark.parametrize("seed", range(60))
def test_each_link_leads_to_the_same_content(project, seed):
    chance = random.Random(seed)
    files = random_tree(chance)
    before = goals(project.write(files))

    # A file may take the path of another that moves, so there are chains and swaps.
    moving = chance.sample(sorted(files), chance.randint(1, len(files)))
    taken = files.keys() - moving
    rules = []
    for path in moving:
        to = random_path(chance)
        while to in taken or to[-3:] != path[-3:]:
            to = random_path(chance)
        taken.add(to)
        rules.append(f'  - {{from: "{path}", to: "{to}", move: true}}\n')
    plan = project.sync(project.mapping("rules:\n" + "".join(rules)))

    assert goals(project) == before
    assert not plan.unresolved
