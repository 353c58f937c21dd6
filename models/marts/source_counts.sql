{{ counts_by('source_dataset') }}
