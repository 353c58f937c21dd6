# vdrforge's models come from its installed package. Your own go in models/.
name: my_dataset
profile: vdrforge

# Your settings: see .vdrforge/docs/settings.md. --vars overrides them.
vars:
  targets:
    custom:
      data: []

# vdrforge relies on the rest of this file.
flags:
  send_anonymous_usage_stats: false
  log_level: warn # the build tells what matters. `--log-level info` adds dbt's line for each model
  indirect_selection: buildable

# The export checks that your models and seeds are current, and that your data tests pass.
models:
  +post-hook: "{{ vdrforge.log_build() }}"
seeds:
  +post-hook: "{{ vdrforge.log_build() }}"
data_tests:
  +store_failures_as: view
  +schema: failures
