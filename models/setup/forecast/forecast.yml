models:
  - name: found_files
    description: One row per PDF or image of `data`, with its pages and the pairs that name it.
  - name: found_shards
    description: One row per set of a dataset's files, with their size and what is yet to be downloaded.
  - name: machine
    description: One row, with the device, the free disk, the models and the folders of the cache.
  - name: model_files
    description: One row per role in use, with its model and the bytes that are yet to be downloaded.
  - name: own_files
    description: One row per distinct usable file of `data`, with the pages that the build will read.
  - name: found
    description: One row per line that a build begins with.
  - name: pilot_pages
    description: One row per page of the sample that the forecast times.
  - name: pilot_renders
    description: One row per such page as `file_pages` would give it, with the rate of rendering.
  - name: pilot_work
    description: One row per usable page of the sample, with what the build would do to it.
  - name: pilot_rates
    description: One row per step that was timed on the sample. Empty unless the command stops at the forecast.
  - name: forecast_amounts
    description: One row, with the pages and queries that the recipe is expected to meet.
  - name: forecast_items
    description: One row per step, with its expected items.
  - name: forecast_costs
    description: The rows of `forecast`, before they are checked against the disk.
  - name: forecast_faults
    description: One row per disk that the build would not fit. Any row stops it.
  - name: forecast
    description: One row per step that has work, with what it will cost. All figures are estimates.
    columns:
      - {name: place, data_type: integer, description: "Its order in the build."}
      - {name: step, data_type: varchar, description: "What it does."}
      - {name: unit, data_type: varchar, description: "What its items are."}
      - {name: items, data_type: bigint, description: "How many it has."}
      - {name: cached, data_type: bigint, description: "How many of them an earlier build has done."}
      - {name: download_bytes, data_type: bigint, description: "What it has yet to download."}
      - {name: disk_bytes, data_type: bigint, description: "What it will add to the disk, downloads included."}
      - {name: hours, data_type: double, description: "For the items that are not cached. Null if the step was not timed."}
      - {name: requests, data_type: bigint, description: "To a model behind a URL."}
      - {name: tokens, data_type: bigint, description: "Of those requests and their replies."}
