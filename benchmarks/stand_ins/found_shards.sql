select
    dataset,
    role,
    content,
    unnest({'files': 1, 'missing_files': 0, 'bytes': 0, 'missing_bytes': 0, 'disk_bytes': 0, 'own_rows': 0})
from {{ ref('file_sets') }}
