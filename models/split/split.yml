# All of these are empty unless the setting `splits` is given.
models:
  - name: document_contents
    description: One row per own document, with its distinct pages. Documents with the same pages share their `contents`.
  - name: document_ties
    description: One row per two `contents` that share over half of the pages of each, boilerplate aside.
  - name: document_splits
    description: One row per own document, with its `split`. The documents of a `family` are largely copies.
  - name: split_faults
    description: One row if a split would have no document. It stops the build.
  - name: split_pages
    description: One row per held-out split and usable page of its documents.
  - name: held_out_pages
    description: One row per page that is held out or is a copy of one, with the split that gets its queries.
