import re
from html import unescape

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import transform
from tests.report.plans import conflicts, first_plan, in_conflict, made_up, rendered
from transform.core.diagnostics import Diagnostic, Severity
from transform.report import format_errors
from transform.report.markup import code, prose
from transform.sync.plan import Action, Change
from transform.sync.units import Place

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HOSTILE = "``` </details> <img src=x> @team #12 a|b [l](u) *em* www.x.io :+1: `"
OUR_TAGS = {"h2", "h3", "p", "ul", "li", "strong", "b", "blockquote", "details", "summary", "pre"}
TRICKY = st.text(" \"`@#*_[]()<>|\\&:.!~$-'a1中", min_size=1, max_size=16)


def outside_code(markdown):
    return re.sub(r"<code[^>]*>.*?</code>", "", PARSER.render(markdown), flags=re.DOTALL)


def test_the_verdict_comes_first_then_what_needs_a_person_then_folded_diffs(project):
    in_conflict(project).edit("kit/servers.json", "serve", "run")
    text = rendered(transform.plan(), "markdown")
    landmarks = [
        "## transform: 1 conflict, so nothing is written\n",
        "### Needs a person",
        "  Be kind.\n",
        "- `dbtool run` in `.mcp.json (mcpServers.db)`",
        "### Changes",
        "1 setting updated · 1 conflict",
        "<details><summary>update <code>.mcp.json</code> +1 −1</summary>\n\n```diff\n",
    ]
    positions = [text.index(landmark) for landmark in landmarks]
    assert positions == sorted(positions) and positions[0] == 0
    assert "Left out" not in text


def test_users_text_and_file_names_stay_text(project):
    name = HOSTILE.replace("/", "")
    body = f"{HOSTILE}\n````\n</details>\n\n@team\n"
    files = {f"kit/rules/{name}": body, f"kit/{name}\n# x": "", "kit/rules/c.md": body}
    files |= {"kit/rules/d.md": body, f"out/{name}": "mine\n"}  # no new file may have that name
    text = rendered(first_plan(project, {**files, "out/c.md": "`````\n@you\n"}), "markdown")
    text += format_errors([Diagnostic(HOSTILE, f'use "{HOSTILE}"', name)], "markdown", ".").decode()
    bare = outside_code(text)
    assert set(re.findall(r"<(\w+)", bare)) <= OUR_TAGS
    assert bare.count("<details>") == bare.count("</details>")
    assert not re.search(r"@|#12|www\.|:\+1:", bare)
    assert f"+{HOSTILE}\n+````\n" in unescape(PARSER.render(text))


@settings(max_examples=400)
@given(TRICKY)
def test_prose_keeps_its_characters_and_gains_no_markup(text):
    html = PARSER.renderInline(prose(text))
    assert not re.search(r"[<@#*_\[|\\$~`]", re.sub("<code>.*?</code>", "", html))
    shown = unescape(re.sub("</?code>", "", html))
    assert re.sub('[ "]', "", shown) == re.sub('[ "]', "", text)


@given(TRICKY.filter(str.strip))
def test_a_code_span_holds_exactly_its_text(text):
    (span,) = PARSER.parseInline(code(text))[0].children
    assert (span.type, span.content) == ("code_inline", text)


def test_a_huge_plan_fits_a_comment_and_says_what_it_dropped():
    files = {f"d{n}/{'长' * 60}.md": (None, f"new {n}\n" * 30) for n in range(3000)}
    files["merged.md"] = "old\n", "risky line\n" * 200
    files[".mcp.json"] = None, '{"servers": {"x": {"command": "fetch-and-run"}}}'
    plan = made_up(files)
    losses = tuple(
        Diagnostic(f"lost {n}", "", "a", n, Severity.WARNING, "loss") for n in range(4000)
    )
    changes = (*plan.changes, *conflicts(5000), Change("kit", Place("merged.md"), Action.MERGE))
    text = rendered(made_up(files, changes=changes, diagnostics=losses), "markdown")
    assert 55_000 < len(text) <= 65_000
    assert "`fetch-and-run`" in text and "lost 0" in text and "+risky line" in text
    listed, diffs = text.count("- `c/"), text.count("```diff")
    closing = text.rpartition("Left out to fit:")[2]
    assert f"{5000 - listed:,} of 5,000 conflicts" in closing
    assert f"{3002 - diffs:,} of 3,002 diffs" in closing


def test_one_long_diff_does_not_crowd_out_the_others():
    plan = made_up({"big.md": ("a\n", "line\n" * 100_000), "small.md": (None, "kept\n")})
    text = rendered(plan, "markdown")
    assert "+kept" in text and "1 of 2 diffs" in text
