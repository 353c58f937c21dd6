-- One row: the settings as the user asked for them.
select '{{ escape_single_quotes(toyaml(requested_settings())) }}' as settings_yaml
