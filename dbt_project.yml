name: vdrforge
profile: vdrforge
require-dbt-version: ">=1.11.0"

flags:
  send_anonymous_usage_stats: false

models:
  vdrforge:
    +materialized: table
    staging:
      +materialized: view
    marts:
      +contract: {enforced: true}

vars:
  # The settings of each target, laid over `defaults`. `--vars` overrides any of them: see docs/settings.md.
  recipes:
    defaults:
      data: []
      sources: []
      benchmarks: []
      local_repos: {}
      demo_data: false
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
      model_set: null
      page_encoder: null
      retriever: null
      translator: null
      ocr: true
      pdf_dpi: 150
      executor: local
      random_seed: 0

    custom: {}

    vdr_500k:
      sources: [all]
      benchmarks: [vidore]
      sample_size: 361779
      source_weights: published
      multilingual_size: 23000
      translated_queries: 22985
      model_set: gpu

    demo:
      demo_data: true
      sources: [all]
      benchmarks: [vidore]
      sample_size: 140
      source_weights: published
      multilingual_size: 30
      translated_queries: 14
      candidate_depth: 20
      model_set: cpu
      translator: google/flan-t5-base
