version: 1
name: github-check
description: Write a GitHub workflow that runs "transform check" on each pull request.

vars:
  # Where transform is: OWNER/REPO@COMMIT, or ./FOLDER for a copy in this repository.
  action: transform@installed
  target: .  # the folder that holds the jobs, from the repository's root
  strict: false

rules:
  - name: check
    to: .github/workflows/transform-check.yml
    generate: github-resync/check.yml.j2

follow_ups:
  - >-
    {% if action and not action.startswith("./") and action.rpartition("@")[2] | length != 40 %}
    "{{ action }}" is not pinned to a commit. Pass --var action=OWNER/REPO@COMMIT.
    {% endif %}
