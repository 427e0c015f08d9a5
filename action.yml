name: ortlint
description: Find memory-lifetime bugs in C and C++ that uses ONNX Runtime.

inputs:
  paths:
    description: The files and directories to check, one on each line.
    default: .
  args:
    description: More arguments for `ortlint check`, one on each line.
    default: ""
  sarif-file:
    description: Also write a SARIF report to this file.
    default: ""
  python-version:
    description: The Python that runs ortlint. Later steps keep their own.
    default: "3.15"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install ortlint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/ortlint"
        scripts="$RUNNER_TEMP/ortlint/bin"
        if [[ "$RUNNER_OS" == Windows ]]; then scripts="$RUNNER_TEMP/ortlint/Scripts"; fi
        "$scripts/pip" install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "ORTLINT=$scripts/ortlint" >> "$GITHUB_ENV"

    - name: Run ortlint
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        arguments=(check --output-format github)
        if [[ -n "$SARIF_FILE" ]]; then arguments+=("--report=sarif=$SARIF_FILE"); fi
        while IFS= read -r line; do
          line="${line%$'\r'}"
          if [[ -n "$line" ]]; then arguments+=("$line"); fi
        done <<< "$PATHS"$'\n'"$ARGS"
        "$ORTLINT" "${arguments[@]}"
