"""Seeded properties of the SQL that finds near-copies and chooses negatives, run as dbt compiled it."""

import random

import pyarrow as pa

from python_steps.search.ranking import SCHEMA


def test_negatives_are_the_best_pages_that_no_rule_excludes(demo, run_model, settings_with):
    rng, chosen_in_all = random.Random(0), 0
    for _ in range(25):
        count, wanted, margin = rng.randint(2, 25), rng.randint(0, 5), rng.choice([0, 0.05, 0.5])
        groups = [str(rng.randint(0, count)) for _ in range(count)]
        queries = [str(rng.randint(0, count)) for _ in range(count)]
        known = [*zip(queries, range(count), strict=True), (queries[0], rng.randrange(count))]
        rankings, expected = [], []
        for row, query in enumerate(queries):
            scores = [rng.randint(-20, 20) / 4 for _ in range(count)]
            best = sorted(range(count), key=lambda page: -scores[page])[: rng.randint(0, count)]
            rankings.append(
                {
                    "pair_id": str(row),
                    "positive_scores": [scores[row]],
                    "page_keys": best,
                    "scores": [scores[page] for page in best],
                }
            )
            seen, negatives = {groups[page] for text, page in known if text == query}, []
            for page in best:
                if groups[page] not in seen and scores[page] < scores[row] - margin * abs(scores[row]):
                    negatives.append((row, page))
                seen.add(groups[page])
            expected += negatives[:wanted]

        ids = list(map(str, range(count)))
        run_model(
            "barred_pages",
            rankings=pa.Table.from_pylist(rankings, SCHEMA).append_column("search", pa.repeat("corpus", count)),
            selected_pairs=pa.table(
                {"pair_id": ids, "query_id": ids, "loose_query": queries, "english_query_id": [""] * count}
            ),
            known_positives=pa.Table.from_pylist([{"loose_query": text, "page_id": str(page)} for text, page in known]),
            copy_groups=pa.table({"page_id": ids, "copy_group": groups}),
            selected_pages=pa.table({"page_id": ids, "page_key": range(count), "copy_group": groups}),
        )
        settings = settings_with(negatives=wanted, margin=margin).to_table()
        run_model("allowed_candidates")
        chosen = run_model("hard_candidates", settings=settings, marked_pages=demo.table("marked_pages"))
        chosen.sort(key=lambda negative: (int(negative["pair_id"]), negative["candidate_rank"]))
        assert [(int(negative["pair_id"]), int(negative["page_id"])) for negative in chosen] == expected
        chosen_in_all += len(chosen)
    assert chosen_in_all > 100
