models:
  - name: retrieval_scores
    description: One row per model of `evaluate`, split, source, language and kind of author.
    columns:
      - name: model
        description: Its name in `evaluate`.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: split
        description: Either `validation` or `test`.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: source_dataset
        description: '{{ doc("source_dataset") }}'
        data_type: varchar
        constraints: [{type: not_null}]
      - name: lang
        description: '{{ doc("lang") }}'
        data_type: varchar
        constraints: [{type: not_null}]
      - name: written_by
        description: Who asked. `source` is the queries that you gave, and `model` the written ones.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: queries
        description: How many queries the means are over.
        data_type: bigint
        constraints: [{type: not_null}]
      - name: ndcg_at_10
        description: Mean nDCG of the first ten pages, among all pages of the split.
        data_type: double
        constraints: [{type: not_null}]
      - name: recall_at_1
        description: Mean share of a query's positives that rank first.
        data_type: double
        constraints: [{type: not_null}]
      - name: recall_at_10
        description: Mean share of a query's positives among the first ten pages.
        data_type: double
        constraints: [{type: not_null}]

  - name: score_differences
    description: One row per model of `evaluate` but the first, split and kind of author.
    columns:
      - name: model
        description: Its name in `evaluate`.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: baseline
        description: The first model of `evaluate`.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: split
        description: Either `validation` or `test`.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: written_by
        description: Who asked. `source` is the queries that you gave, and `model` the written ones.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: documents
        description: How many documents the queries are on. Copies count as one.
        data_type: bigint
        constraints: [{type: not_null}]
      - name: queries
        description: How many queries both models were scored on.
        data_type: bigint
        constraints: [{type: not_null}]
      - name: gained
        description: Queries whose nDCG@10 rose.
        data_type: bigint
        constraints: [{type: not_null}]
      - name: lost
        description: Queries whose nDCG@10 fell.
        data_type: bigint
        constraints: [{type: not_null}]
      - name: difference
        description: The model's mean nDCG@10 less the baseline's.
        data_type: double
        constraints: [{type: not_null}]
      - name: low
        description: The lower end of the paired 95% interval. Null under 5 documents or 30 queries.
        data_type: double
      - name: high
        description: Its upper end.
        data_type: double
      - name: verdict
        description: One of `better`, `worse`, `no clear difference` and `too small to tell`.
        data_type: varchar
        constraints: [{type: not_null}]

  - name: benchmark_overlaps
    description: One row per benchmark that has pages, with the training rows on other pages of its documents.
    columns:
      - name: benchmark
        description: Its name.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: shared_rows
        description: Rows whose document is the benchmark's file, or shows one of its pages.
        data_type: bigint
        constraints: [{type: not_null}]
      - name: shared_documents
        description: How many documents those rows are on.
        data_type: bigint
        constraints: [{type: not_null}]
      - name: message
        description: What the build prints.
        data_type: varchar
        constraints: [{type: not_null}]
