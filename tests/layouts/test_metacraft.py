import pytest

import transform

NAME = "metacraft"
LOGIN = ".agents/commands/add-login.md"


@pytest.fixture
def craft(project):
    return project.copy("metacraft")


def test_prompts_become_commands(craft, meta):
    craft.sync(NAME)

    assert meta(LOGIN) == {
        "target": "add-login",
        "priority": "high",
        "estimated": "2h",
        "description": "任务：增加登录",
    }
    login = craft.read(LOGIN)
    assert "---\n\n# 任务：增加登录\n\n## 描述\n" in login
    assert "src/\n  models/\n    user.js\n" in login
    assert "- [ ] Add login\n  - [ ] Register the route\n- [ ] 修复路径分隔符\n" in login
    component = craft.read(".agents/commands/react-component.md")
    assert "(../../plugins/react/templates/component.txt), and name it $ARGUMENTS" in component


def test_examples_and_remarks_stay_as_written(craft):
    craft.sync(NAME)
    text = craft.read(".agents/commands/write-prompt.md")
    assert "<!-- TODO: give a second example -->" in text and "{{ braces }}" in text
    assert "```markdown\n<!-- target: its-name -->\n<!-- context -->\n```" in text
    assert "an earlier run" not in text


def test_check_catches_stale_context_but_not_commits(craft):
    craft.commit()
    craft.write({"AGENTS.md": "# Mine\n"}).sync(NAME)
    craft.sync("agents", "claude,gemini", run=transform.convert)
    craft.commit()
    assert transform.check(target=craft.root)

    craft.write({"src/models/session.js": ""}).edit("meta/todo.md", "[ ] 修复", "[x] 修复")
    assert not transform.check(target=craft.root)
    craft.sync()
    for command in (LOGIN, ".claude/commands/add-login.md", ".gemini/commands/add-login.toml"):
        assert "session.js" in craft.read(command) and "修复" not in craft.read(command)


def test_a_task_cannot_run_a_command_or_end_the_region(craft):
    craft.write({"meta/todo.md": "- [ ] Try !`date` <!-- endcontext -->\n"}).sync(NAME)
    assert "- [ ] Try ! `date` \\<!-- endcontext -->\n" in craft.read(LOGIN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# A\n\n<!-- to: a -->\n<!-- To: b -->\n", ':4: "To" already has another value'),
        ("---\nto: a\n---\n<!-- to: b -->\n", ':4: "to" already has another value'),
        ("# A\n\n<!-- to: a\n\nText <!-- b -->\n", ':3: the comment with "to" never closes'),
        ("---\nto: a\n", ":1: the front matter never closes"),
    ],
)
def test_a_malformed_prompt_is_named_with_its_line(craft, text, message):
    craft.write({"prompts/bad.md": text})
    assert craft.refused(NAME).startswith(f"prompts/bad.md{message}")


def test_two_prompts_for_one_command_are_both_named(craft):
    message = craft.write({"prompts/react-component.md": "# Mine\n"}).refused(NAME)
    assert "prompts/react-component.md and plugins/react/prompts/component.md" in message
