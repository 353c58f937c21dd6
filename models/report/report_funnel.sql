-- One row per outcome of source pairs, and of translations, with its meaning and some examples.
{{ funnel() }}
