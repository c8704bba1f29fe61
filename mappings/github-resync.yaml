version: 1
name: github-resync
description: Write GitHub workflows that preview each pull request in a comment, and re-sync weekly.

vars:
  # Where transform is: OWNER/REPO@COMMIT, or ./FOLDER for a copy in this repository.
  action: transform@installed
  schedule: "17 5 * * 1"
  target: .  # the folder that holds the jobs, from the repository's root
  strict: false

rules:
  - name: preview
    group: preview
    to: .github/workflows/transform-preview.yml
    generate: github-resync/preview.yml.j2

  - name: resync
    group: resync
    to: .github/workflows/transform-resync.yml
    generate: github-resync/resync.yml.j2

follow_ups:
  - >-
    In the repository's settings, under Actions, turn on
    "Allow GitHub Actions to create and approve pull requests".
  - >-
    {% if action and not action.startswith("./") and action.rpartition("@")[2] | length != 40 %}
    "{{ action }}" is not pinned to a commit. Pass --var action=OWNER/REPO@COMMIT.
    {% endif %}
