{{ counts_by('lang') }}
