- id: transform-check
  name: transform check
  description: Fails when the files that transform keeps in sync lag behind their source.
  entry: transform check --tracked
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
