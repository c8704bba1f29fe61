"""Which files a rule takes, and where they go."""

import pytest

import transform
from tests.support import actions


def test_captures_and_variables_make_the_path(project):
    mapping = project.mapping("""
        vars: {prefix: ax}
        rules: [{from: "flows/{name}.md", to: "skills/{{ prefix }}-{{ name | kebab }}/SKILL.md"}]
    """)
    project.write({"flows/CodeReview.MD": "x", "flows/测试_先行.md": "x"})
    assert actions(project.sync(mapping, vars={"prefix": "my"})).keys() == {
        "skills/my-code-review/SKILL.md",
        "skills/my-测试-先行/SKILL.md",
    }
    assert transform.check()
    assert 'did you mean "prefix"' in project.refused(vars={"prefx": "a"})


def test_every_source_file_is_accounted_for(project):
    mapping = project.mapping("""
        rules: [{from: "*.md", exclude: draft-*, to: out/}]
        skip: [{path: "old/**", why: retired}]
    """)
    project.write({f"src/{name}": "x" for name in ("a.md", "draft-b.md", "old/c.md", "d.txt")})
    coverage = project.sync(mapping, source="src").jobs[0].coverage
    assert coverage.mapped == {"a.md"} and coverage.skipped == {"old/c.md": "retired"}
    assert coverage.unmapped == ["d.txt", "draft-b.md"]


def test_sources_for_one_fixed_target_are_joined_in_order(project):
    mapping = project.mapping("rules: [{from: [z.md, parts/*.md], to: ALL.md}]")
    project.write({"z.md": "---\na: 1\n---\nz", "parts/b.md": "---\na: 2\n---\nb\n\n"})
    project.write({"parts/a.md": "```\nopen"}).sync(mapping)
    assert project.read("ALL.md") == "---\na: 1\n---\n\nz\n\n```\nopen\n```\n\nb\n"


def test_flattened_names_that_collide_are_both_named(project):
    mapping = project.mapping('rules: [{from: "src/*/{name}.md", to: "out/{{ name }}.md"}]')
    project.write({"src/api/test.md": "1", "src/web/test.md": "2"})
    assert "src/api/test.md and src/web/test.md both go to out/test.md" in project.refused(mapping)


def test_a_job_never_reads_its_own_output(project):
    mapping = project.mapping("""
        rules:
          - {from: "docs/*.md", to: docs/ALL.md}
          - {from: "docs/*.md", to: docs/a.md, write: block, id: list,
             generate: "{% for f in files %}{{ f.path }}: {{ f.body | trim }};{% endfor %}"}
    """)
    project.write({"docs/a.md": "a\n", "docs/b.md": "b\n"}).sync(mapping)
    assert project.read("docs/ALL.md") == "a\n\nb\n"


def test_an_index_lists_all_matches(project):
    mapping = project.mapping("""
        rules:
          - {from: notes/*.md, to: out/}
          - {from: notes/*.md, to: INDEX.md, generate: index.j2}
    """)
    template = "{% for file in files %}\n- [{{ file.title }}]({{ file.to }})\n{% endfor %}\n"
    project.write({"index.j2": template, "notes/a.md": "# One", "notes/b.md": "{{ 7 * 7 }}"})
    project.sync(mapping)
    assert project.read("INDEX.md") == "- [One](out/a.md)\n- [b](out/b.md)\n"
    assert project.read("out/b.md") == "{{ 7 * 7 }}"


def test_three_bad_files_among_many_are_all_named(project):
    mapping = project.mapping("rules: [{from: src/*, to: out/, steps: [headings: {shift: 1}]}]")
    project.write({f"src/{number}.md": "# fine\n" for number in range(50)})
    project.write({"src/1.md": b"\xff", "src/2.md": "---\na: 1\n", "src/3.md": b"a\0"})
    errors = project.refused(mapping).split("\n")
    locations = [error.partition(": ")[0] for error in errors]
    assert locations == ["src/1.md:1", "src/2.md:1", "src/3.md:1"]


def test_a_number_keeps_its_spelling_in_text_and_is_a_number_in_json(project):
    mapping = project.mapping("""
        vars: {v: 1.10}
        rules:
          - {generate: "{{ v }}", to: 2.50}
          - {generate: "heat: 0.70", to: s.json, write: keys}
    """)
    project.sync(mapping)
    assert (project.read("2.50"), project.read("s.json")) == ("1.10", '{\n  "heat": 0.7\n}\n')


def test_names_of_the_mappings_own_outrank_those_of_the_path(project):
    mapping = project.mapping("""
        rules:
          - from: "src/{**path}"
            to: "{{ folder }}/{{ path }}"
            each: [{folder: out}]
            when: file.body == "yes"
    """)
    project.write({"src/deep/a.md": "yes", "src/b.md": "no"})
    assert actions(project.sync(mapping)) == {"out/deep/a.md": "create"}


def test_settings_are_not_joined_as_text(project):
    mapping = project.mapping("rules: [{from: [a.json, b.json], to: c.json}]")
    assert "use write: keys" in project.write({"a.json": "{}", "b.json": "{}"}).refused(mapping)


@pytest.mark.parametrize(
    ("source", "to", "written"),
    [
        ("{y}-{m}-{d}-{slug}.md", "{{ y }}/{{ slug }}.md", "2020/my-first-post.md"),
        ("{y}-{m}-{d}-{kind}-{slug}.md", "{{ y }}/{{ d }}.md", "2020/02.md"),
        ("{y:int}-{m:int}-*.md", "{{ y + 1 }}/{{ m }}-{{ m | int }}.md", "2021/01-1.md"),
        ("{unused}-{too}.md", "out/", "out/2020-01-02-my-first-post.md"),
    ],
)
def test_a_name_with_a_date(project, source, to, written):
    project.write({"2020-01-02-my-first-post.md": "x"})
    project.sync(project.mapping(f"rules: [{{from: '{source}', to: '{to}'}}]"))
    assert project.read(written) == "x"


@pytest.mark.parametrize(
    "use",
    [
        "to: '{{ lang }}.md'",
        "to: out/, when: lang == 'en'",
        "to: out.md, generate: '{{ files[0].lang is defined }}'",
    ],
)
def test_a_capture_with_two_readings_cannot_be_used(project, use):
    mapping = project.mapping(f"rules: [{{from: '{{name}}-{{lang}}.md', {use}}}]")
    message = project.write({"a-b-en.md": ""}).refused(mapping)
    assert 'a-b-en.md as name="a-b", lang="en" or as name="a", lang="b-en"' in message
    assert "{name:.+} for as much as it can" in message
