# The hooks run the tools of the active virtual environment, so pyproject.toml alone sets their versions.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix
        language: system
        types: [python]
        require_serial: true
      - id: ruff-format
        name: ruff format
        entry: ruff format
        language: system
        types: [python]
        require_serial: true
      - id: mypy
        name: mypy
        entry: mypy
        language: system
        files: ^(bot/|rules/|pyproject\.toml$)
        pass_filenames: false
      - id: lint-imports
        name: lint-imports
        entry: lint-imports
        language: system
        files: ^(bot/|rules/|pyproject\.toml$)
        pass_filenames: false
