"""What users call beside dbt: the `vdrforge` command, and loaders for trainers."""
