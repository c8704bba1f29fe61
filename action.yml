name: transform
description: Preview changes to coding agents' files in a pull request, or re-sync them on a schedule.

inputs:
  mode:
    description: >-
      "check" fails if apply would change anything. "plan" previews, and fails on conflicts only.
      "resync" applies what the sources now say, and opens a pull request.
    default: check
  target:
    description: The folder that holds transform.yaml.
    default: .
  job:
    description: One recorded job. By default all run.
    default: ""
  mapping:
    description: A built-in name or a file, to preview a migration that is not recorded yet.
    default: ""
  source:
    description: A folder or git URL, for that mapping.
    default: ""
  vars:
    description: The mapping's variables, one NAME=VALUE a line.
    default: ""
  strict:
    description: Whether "check" also fails on hand edits and on losses.
    default: "false"
  comment:
    description: Whether to keep a comment on the pull request.
    default: "true"
  branch:
    description: >-
      The branch that "resync" pushes. It is transform/resync for the default branch, and
      transform/resync-BASE for any other.
    default: ""
  repository:
    description: The repository in which "resync" opens its pull request.
    default: ${{ github.repository }}
  token:
    description: For the comment or the pull request.
    default: ${{ github.token }}

outputs:
  status:
    description: One of clean, changes, conflict and error.
    value: ${{ steps.run.outputs.status }}
  report:
    description: The path of the HTML report.
    value: ${{ steps.run.outputs.report }}
  pull-request:
    description: The address of the pull request that "resync" opened or updated.
    value: ${{ steps.run.outputs.pull-request }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.11"
        update-environment: false

    # -I and -P keep Python from importing anything out of the checkout under review.
    # Outside GitHub's own runners, this Python finds its library only by LD_LIBRARY_PATH.
    - id: install
      name: Install transform from this action's checkout
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        folder="$RUNNER_TEMP/transform-venv"
        "$PYTHON" -I -m venv "$folder"
        python="$folder/bin/python"
        [ -e "$python" ] || python="$folder/Scripts/python"
        install=("$python" -I -m pip install --quiet --disable-pip-version-check --no-deps)
        "${install[@]}" --only-binary :all: --requirement "$GITHUB_ACTION_PATH/action/requirements.txt"
        "${install[@]}" --no-build-isolation "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"
        echo "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"

    - id: run
      name: Run transform
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        INPUTS: ${{ toJSON(inputs) }}
      run: PYTHONPATH="$GITHUB_ACTION_PATH" "$PYTHON" -P -m action
