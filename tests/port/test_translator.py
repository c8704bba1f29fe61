"""What the TypeScript reads like, and what is refused. test_differential.py checks what it does."""

from textwrap import dedent

import pytest

from tests.port.support import translated
from transform.core import limits
from transform.port.layout import WIDTH
from transform.port.translate import table, templates

FROZEN = "import dataclasses\n@dataclasses.dataclass(frozen=True)\nclass A: x: int"


def typescript(python, **options):
    text, messages = translated(python, **options)
    assert messages == []
    return text


def messages_about(python, **options):
    _, messages = translated(python, **options)
    return messages


def test_comments_names_and_types_read_as_if_written_by_hand():
    python = '''
        """Counts words."""

        MIN_LENGTH = 2  # shorter ones are noise


        def count_words(pages: list[str], is_off: bool = False) -> dict:
            """By word. Nothing here ends a comment: */"""
            counts = {}
            # One page at a time.
            for page_text in pages:
                for word in page_text.lower().split(" "):
                    if word and not is_off:
                        counts[word] = counts.get(word, 0) + 1
                # That was a page.

            return counts
    '''
    assert typescript(python) == dedent(r"""
        /** Counts words. */

        export const MIN_LENGTH = 2; // shorter ones are noise

        /** By word. Nothing here ends a comment: *\/ */
        export function countWords(pages: string[], isOff: boolean = false): Map<string, number> {
          const counts = new Map<string, number>();
          // One page at a time.
          for (const pageText of pages) {
            for (const word of pageText.toLowerCase().split(" ")) {
              if (word && !isOff) {
                counts.set(word, (counts.get(word) ?? 0) + 1);
              }
            }
            // That was a page.
          }

          return counts;
        }
    """).lstrip("\n")


@pytest.mark.parametrize(
    ("python", "wanted"),
    [
        ("def f():\n  rows = []\n  rows.append((1, 'a'))", "const rows: [number, string][] = [];"),
        ("def f(x): return x\nf(1)\nf(None)", "function f(x: number | null): number | null"),
        ("def f() -> dict: return {'id': 1}", "function f(): { id: number }"),
        ("ROWS = [{'a': 1, 'b': 2, 'c': ''}]", "interface Row {\n  a: number;\n  b: number;"),
        ("def f(k: str): return {'id': 1}[k]", 'new Map<string, number>([["id", 1]])'),
        ("def f():\n  x = None\n  x = 1.5", "let x: number | null = null;"),
        ("def g(xs): xs.append('a')\ndef f():\n  ys = []\n  g(ys)", "const ys: string[] = [];"),
        ("def f(a: int, b: float): return a + b * 2 > 1", "return a + b * 2 > 1;"),
        ("def f(a: int, b: str): return a + 1, len(b) - len(b)", "[a + 1, py.len(b) - py.len(b)]"),
        ("LINE = '=' * 60", '"=".repeat(60)'),
        ("def f(a: float): return int(a)\nf(1)", "return py.int(a);"),
        ("def f(a: list[int] | None): return not a", "return !a?.length;"),
        ("def f(a: list[int], b: list[int]): return a == b", "return py.equal(a, b);"),
        ("def f(a: str, b=1, c=2, d=3): pass\nf('x', d=4)", 'f("x", { d: 4 });'),
        ("def f(xs: list[int]): return sum(1 for x in xs if x)", "xs.filter((x) => x).length"),
    ],
)
def test_types_are_inferred_and_choose_the_form(python, wanted):
    assert wanted in typescript(python)


def test_no_comment_is_lost():
    python = """
        # 1
        import os  # 2
        ROWS = [  # 3
            # 4
            {"a": 1,  # 5
             "b": ("x"  # 6
                   "y")},
            # 7
        ]
        class A:  # 8
            # 9
            def f(self,  # 10
                  x: int):
                if x:  # 11
                    pass  # 12
                # 13
                else:
                    print(max(x,  # 14
                              1))
            # 15
        #/ 16 @ts-ignore
    """
    text = typescript(python)
    assert all(f"// {number}\n" in text for number in range(1, 16))
    assert "// / 16 @ ts-ignore" in text


def test_long_lines_are_broken():
    names = [f"a_rather_long_name_{index}" for index in range(9)]
    parameters = ", ".join(f"{name}: int" for name in names)
    text = typescript(f"""
        def f({parameters}):
            if {" and ".join(names)}:
                print([{", ".join(names)}], {" + ".join(names[:3])})
    """)
    assert max(map(len, text.split("\n"))) <= WIDTH


@pytest.mark.parametrize(
    ("python", "cause"),
    [
        ("import socket\nsocket.socket()", "m.py:2: socket.socket cannot be ported"),
        ("import yaml\nyaml.load('')", "m.py:2: yaml.load is in none of the ported modules"),
        ("import plugins", "m.py:1: the module plugins is not among those that are ported"),
        ("'a'.swapcase()", "m.py:1: str.swapcase cannot be ported"),
        ("def f(x: str): abs(x)", "m.py:1: abs(str) cannot be ported"),
        ("open('a', 'rb')", "m.py:1: open('a', 'rb') cannot be ported"),
        ("open('a', encoding='gbk')", "m.py:1: open('a', encoding='gbk') cannot be ported"),
        ("import subprocess\nsubprocess.run('ls', shell=True)", "m.py:2: subprocess.run("),
        ("import re\nre.match('(?>a)', '')", "m.py:2: a pattern with an atomic group"),
        ("import re\nre.match('(', '')", "m.py:2: the pattern is invalid"),
        ("import time\ntime.strftime('%U')", "m.py:2: time.strftime('%U') cannot be ported"),
        ("print('%.3d' % 5)", "m.py:1: the format %.3d cannot be ported"),
        ("x = [1]\nprint('{0} {0}'.format(x.pop() + 1))", "m.py:2: this use of format cannot"),
        ("x = [1]\nprint('{1} {0}'.format(x.pop(), x.pop()))", "m.py:2: this use of format cannot"),
        ("x = [1]\nprint('{0}'.format(1, x.pop()))", "m.py:2: this use of format cannot"),
        ("async def f(): pass", "m.py:1: async def cannot be ported"),
        ("def f(**options): pass", "m.py:1: **options cannot be ported"),
        ("def f(x=[]): pass", "m.py:1: Python makes this default once"),
        ("import functools\n@functools.cache\ndef f(): pass", "m.py:2: the decorator @functools"),
        ("class A:\n  def __len__(self): return 0", "m.py:2: __len__ cannot be ported"),
        ("class A(dict): pass\nA().get(1)", "m.py:1: a subclass of dict cannot be ported"),
        ("match 1:\n  case 1: pass", "m.py:1: match cannot be ported"),
        ("x = {(1, 2): 3}", "m.py:1: tuple[int, int] as a dict key or set member cannot be ported"),
        ("x = 2**10 + 9007199254740993", "m.py:1: an int beyond 9 * 10**15 cannot be ported"),
        ("def f(x): return x.pop()", 'm.py:1: "pop" is used on a value whose type cannot be told'),
        ("def f(x: int): pass\nf('a')", "m.py:2: this is str, where int is expected"),
        ("def f(x: list[int]): pass\nf(['a'])", "m.py:2: this is list[str | int], where list[int]"),
        ("def f():\n  def g(): pass\n  def g(): pass", 'm.py:2: a second definition of "g"'),
        ("def f(x): pass\nf(y=1)", 'm.py:2: there is no parameter "y"'),
        ("def f(a, b): return 1\nf(b=f(1, 2), a=f(3, 4))", "m.py:2: these arguments would be"),
        ("print({1: 2}.keys())", "m.py:1: printing what keys() gives cannot be ported"),
        ("keys = {1: 2}.keys()", "m.py:1: keeping what keys() gives cannot be ported"),
        ("x = zip([1], [2])\nlist(x)\nlist(x)", "m.py:1: keeping what zip() gives cannot"),
        ("import json\njson.loads('')[0] = divmod(4.0, 2)", "m.py:2: what this gives cannot be"),
        ("print({3, 1})", "m.py:1: printing a set of numbers cannot be ported"),
        ("for x in {3, 1}: pass", "m.py:1: the order of a set of numbers cannot be ported"),
        ("import re\nre.match('(?:(a)|b)+', '')", "m.py:2: a pattern that repeats a group"),
        (f"{FROZEN}\nA(1).x = 2", 'm.py:4: "x" belongs to a frozen dataclass'),
        ("print(missing)", 'm.py:1: "missing" is not defined'),
        ("def f(): pass\ndef f(): pass", 'm.py:1: a second definition of "f" cannot be ported'),
        ("x = (", "m.py:1: is not Python"),
        ("\nbreak", "m.py:1: is not Python: 'break' outside loop"),
        ("x = " + "-" * limits.NESTING + "1", "m.py:1: is nested more than 100 deep"),
    ],
)
def test_what_is_outside_the_subset_is_one_error_at_its_line(python, cause):
    (message,) = messages_about(python)
    assert message.startswith(cause)


@pytest.mark.parametrize(
    ("form", "levels"), [("sorted({})", 1), ("[{}]", 1), ("next((x for x in [1] if {}), None)", 3)]
)
def test_nesting_below_the_limit_is_ported(form, levels):
    python = "[1]"
    for _ in range((limits.NESTING - 8) // levels):
        python = form.format(python)
    assert typescript(f"x = {python}").startswith(("import", "export"))


def test_all_errors_come_at_once_and_none_follows_from_another():
    python = """
        import shutil
        def f(text: str):
            result = shutil.which(text.swapcase())
            return result.pop().strip()
        print(f("a").more, eval("1"))
    """
    causes = [message.partition(" cannot")[0] for message in messages_about(python)]
    assert causes == ["m.py:3: str.swapcase", "m.py:3: shutil.which", "m.py:5: eval"]


def test_a_number_of_either_kind_is_untyped_only_where_that_shows():
    total = "def f(xs: list[float]):\n  total = 0\n  for x in xs: total += x\n  "

    assert "total += x;" in typescript(total + "return total > 1")
    assert "py.addInPlace(total, " in typescript(total + "print(total)")


def test_a_shebang_names_node():
    assert typescript("#!/usr/bin/env -S uv run\n'Doc.'\nx = 1").startswith(
        "#!/usr/bin/env node\n/** Doc. */\n"
    )
    assert "#!" not in typescript("x = 1")


@pytest.mark.parametrize(
    ("body", "is_native"),
    [
        ("return parts[0]", True),
        ("return parts[1]", False),
        ("if len(parts) > 1: return parts[1]", True),
        ("if len(parts) >= 1: return parts[1]", False),
        ("if len(parts) > 1 or text: return parts[1]", False),
        ("return len(parts) == 2 and parts[1]", True),
        ("return '' if len(parts) > 1 else parts[1]", False),
        ("if len(parts) < 2: return ''\n  return parts[1]", True),
        ("if len(parts) < 2: print()\n  return parts[1]", False),
        ("if len(parts) > 1: parts.pop(); return parts[1]", False),
        ("if len(parts) > 1: del parts[0]; return parts[1]", False),
        ("alias = parts\n  alias.clear()\n  return parts[0]", False),
        ("parts = text.split()\n  return parts[0]", False),
        ("return text.split()[0]", False),
    ],
)
def test_an_index_is_native_only_if_the_list_is_sure_to_have_it(body, is_native):
    text = typescript(f"def f(text: str):\n  parts = text.split(':')\n  {body}")

    assert ("py.at(" not in text) == is_native


def test_a_use_of_an_excluded_function_is_an_error():
    python = "def f(): eval('')\ndef g(): f()"
    reasons = {"f": "no longer needed"}
    (message,) = messages_about(python, excluded=reasons)
    assert message.startswith("m.py:2: this uses f, which is")

    text = typescript(python, excluded=reasons | {"g": "calls f"})
    assert "// f is not ported: no longer needed\n" in text
    assert "function" not in text


def test_an_override_passes_on_the_types_of_its_python():
    python = """
        import signal
        def show(row): print(row["id"])
        def serve(handler: signal.Handlers): show({"id": 1}); signal.pause()
    """
    text = typescript(python, overrides={"serve": "function serve() { show({ id: 1 }); }"})
    assert "show(row: { id: number })" in text
    assert "function serve() {" in text


def test_no_row_of_the_table_evaluates_an_argument_twice():
    for name in table.names():
        for row in table.rows(name):
            used = templates.PLACEHOLDER.findall(row.template)
            assert len(used) == len(set(used)), row.template
