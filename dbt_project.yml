name: vdrforge
profile: vdrforge
require-dbt-version: ">=1.11.0"

flags:
  send_anonymous_usage_stats: false
  log_level: warn # the build tells what matters. `--log-level info` adds dbt's line for each model
  indirect_selection: buildable # or `--select +train_pairs` would also run tests that read later tables

on-run-start:
  - "{{ stop_on_ignored_flags() }}"
  - "{{ create_build_log() }}"

on-run-end: "{{ print_ending(results) }}"

models:
  +post-hook: "{{ log_build() }}"
  vdrforge:
    +materialized: replace_table # see macros/materializations.sql
    staging:
      +materialized: replace_view

    # Up to here all targets are alike. Then the target docmatix_ir takes one way, and all others take the other.
    docmatix:
      alone:
        +enabled: "{{ target.name.startswith('docmatix_ir') }}"
    split: &vdr
      +enabled: "{{ not target.name.startswith('docmatix_ir') }}"
    write: *vdr
    clean: *vdr
    sample: *vdr
    translate: *vdr
    gather: *vdr
    mine: *vdr
    evaluate: *vdr
    marts:
      <<: *vdr
      +materialized: table
      +post-hook: "{{ copy_to_parquet() }}"
      +contract: {enforced: true}
    export: *vdr
    report: *vdr

# They test our SQL and not your data, so other targets need not wait for them.
unit_tests:
  vdrforge:
    +enabled: "{{ target.name == 'demo' }}"

data_tests:
  +store_failures_as: view # which lets the export check them again
  +schema: failures

seeds:
  +post-hook: "{{ log_build() }}"
  +full_refresh: true # or a seed that gains a column would not load into an existing database

vars:
  # A target starts from `defaults` and from the recipe that its name starts with. docs/settings.md has the rest.
  recipes:
    defaults:
      data: []
      sources: []
      benchmarks: []
      local_repos: {}
      max_source_files: null
      max_bad_share: 0.1
      demo_data: false
      rebuild_docmatix: false
      docmatix_depth: 100
      docmatix_negatives: null
      find_pages: false
      written_queries: null
      query_instructions: null
      query_checks: written
      filters: []
      corrections: null
      splits: null
      evaluate: []
      layouts: [published, corpus]
      sample_size: null
      source_weights: null
      multilingual_size: null
      clusters: 14
      pca_dimensions: 50
      cluster_share: [0.03, 0.15]
      translated_queries: 0
      languages: [fr, es, de, it, pt]
      translation_spares: 0.25
      negatives: 4
      candidate_depth: 100
      margin: 0
      search: auto
      judge_depth: 8
      model_set: null
      page_encoder: null
      retriever: null
      dense_retriever: null
      translator: null
      query_writer: null
      judge: null
      query_prefix: null
      dense_query_prefix: null
      trust_remote_code: false
      unchecked_models: []
      translator_url: null
      query_writer_url: null
      judge_url: null
      translator_requests: 128
      translator_retries: 12
      translator_timeout: 120
      ocr: true
      pdf_dpi: 150
      executor: local
      ray_address: null
      random_seed: 0

    custom: {}

    vdr_500k:
      sources: [all]
      benchmarks: [vidore]
      written_queries: 0
      sample_size: 361779
      source_weights: published
      multilingual_size: 23000
      translated_queries: 22985
      model_set: gpu
      layouts: [published]
      # Applies when max_source_files is set, since a few shards cannot fill the published sizes.
      trial: {sample_size: null, multilingual_size: null, translated_queries: 100}

    docmatix_ir:
      sources: [docmatix_ir]
      rebuild_docmatix: true
      model_set: gpu
      layouts: [published]

    demo:
      demo_data: true
      rebuild_docmatix: true
      docmatix_depth: 3
      sources: [all]
      benchmarks: [vidore]
      sample_size: 112
      source_weights: published
      multilingual_size: 24
      translated_queries: 10
      translation_spares: 0.4
      candidate_depth: 20
      model_set: cpu
      translator: google/flan-t5-base
