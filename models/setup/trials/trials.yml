models:
  - name: trial_settings
    description: One row of settings, in which a forecast has marked the models that are not downloaded as unchecked.
  - name: encoder_trials
    description: One row per encoder in use, with the ranks that it gave the pages of twelve easy queries, and its speed.
  - name: encoder_faults
    description: One row per retriever that fails its trial. It stops the build.
  - name: trial_languages
    description: One row per language that the translator is tried on.
  - name: translator_trials
    description: One row per query and language of the translator's trial, with what came out.
  - name: translator_faults
    description: One row per language that the translator fails in. It stops the build.
  - name: reader_trials
    description: One row each for the query writer and the judge, if in use, with how many easy pages it passed.
  - name: reader_faults
    description: One row for each of them that fails. Any row stops the build.
  - name: model_rates
    description: One row per model that passed its trial, with its speed on this machine.
