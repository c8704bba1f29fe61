"""Two random branches of a converted project, merged as a hosting service would merge them."""

import transform

RULES = 40


def rule_text(name, rng):
    head = rng.choice(["", *[f'---\nglobs: ["{name}/**"]\n---\n'] * 2])
    return head + "".join(f"Line {number} of {name}.\n" for number in range(6))


def change(project, path, rng):
    name = path.rpartition("/")[2].removesuffix(".md")
    if not (project / path).exists():
        project.write({path: rule_text(name, rng)})
    elif rng.random() < 0.2:
        project.write({path: None})
    elif rng.random() < 0.2 and "globs" in project.read(path):
        project.edit(path, "/**", "/src/**")
    else:
        project.edit(path, f"Line {rng.randrange(6)}", "A new line")


def merged_pair(project, rng, agents="claude,codex,cursor,copilot,gemini", rules=RULES, changes=1):
    """Returns the paths that git could not merge, after checking that one apply heals them."""
    names = rng.sample(range(1000), rules + rules // 3)
    paths = [f".agents/rules/rule-{name:03}.md" for name in names]
    project.write({"AGENTS.md": "# Project\n"})
    for path in paths[:rules]:
        change(project, path, rng)
    transform.convert("agents", agents, target=project.root)
    project.commit()
    touched = rng.sample(paths, 2 * changes)
    for switch, own in ((("--create", "other"), touched[:changes]), (("main",), touched[changes:])):
        project.git("switch", *switch)
        for path in own:
            change(project, path, rng)
        transform.apply(target=project.root)
        project.commit()
    project.git("merge", "other", check=False)
    conflicts = project.git("diff", "--name-only", "--diff-filter=U").split()
    assert not project.sync().conflicts
    assert transform.check(target=project.root)
    assert not any(b"<<<<<<<" in data for data, _ in project.snapshot().values())
    return conflicts
