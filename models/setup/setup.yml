models:
  - name: requested_settings
    description: One row. The target's defaults with the user's vars laid over them, unchecked.
  - name: settings
    description: >
      One row: the checked recipe in force, with absolute paths and each model pinned as `name@revision`.
      Models and tests read it instead of vars, so a later `dbt test` checks what was really built.
      docs/settings.md describes the columns.
