-- One row per outcome of the questions, with its meaning and some examples.
{{ funnel() }}
