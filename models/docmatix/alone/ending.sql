-- One row per line that a build ends with. They are printed once all else has run.
{{ ending() }}
