seeds:
  - name: sources
    description: >
      One row per published collection. A collection that keeps its pages apart from its queries names a
      second repository in the `corpus_` columns.
    config:
      column_types: {revision: varchar, corpus_revision: varchar}
    columns:
      - {name: priority, description: "Of duplicate pairs, the one from the lowest number survives."}
      - {name: sample_name, description: "The sample that its pairs compete for: `clustered` or `multilingual`."}
      - {name: published_rows, description: "Its rows in VDR Train 500k, for `source_weights: published`."}
      - {name: gigabytes, description: "Its rough size. The forecast scales `all_pages` and `all_pairs` by the part that is read."}
      - {name: files, description: "The training files. No other file of the repository is fetched or read."}
      - {name: read_columns, description: "The columns that each file must have, separated by spaces."}
      - name: corpus_columns
        description: >
          The same for the corpus. Requiring `title` refuses wiki-ss-corpus-new, whose `docid` is a row number and
          would join to the wrong pages.

  - name: vidore_repos
    description: One row per ViDoRe V1, V2 and V3 test repository.
    config:
      column_types: {revision: varchar}

  - name: languages
    description: One row per language, with the English name that a translator is given. From the Unicode CLDR.

  - name: answer_prompts
    description: One row per instruction that The Cauldron appends to questions, on a line of its own.

  - name: query_styles
    description: One row per type and form of query that a chat model is asked to write. Each is asked for equally often.

  - name: model_sets
    description: One row per `model_set`, with its default model for each role.

  - name: outcomes
    description: >
      One row per outcome of vdrforge's own, with the `stage` at which it is decided. The user's filters are stage 2.
      The report and docs/tables.md both give its `meaning`, and the latter what the pair's `detail` holds.

  - name: forecast_steps
    description: One row per step that the forecast lists, with the `role` of its model and its folder in the cache.
    columns:
      - {name: bytes_each, description: "The least disk that an item is taken to need, where no sample was measured."}
      - {name: tokens_each, description: "A request's prompt and reply. Gemma 4 takes 1,120 tokens for a page."}
