"""Seeded properties of the splits, run as dbt compiled them."""

import random
import re
from collections import defaultdict

import pyarrow as pa
import pytest
import yaml

SHARES = {"validation": 0.2, "test": 0.3}
COPIES = pa.schema({"page_id": pa.string(), "other_page_id": pa.string()})


@pytest.fixture
def split(run_model, settings_with):
    """Splits documents given as lists of page ids. `p~1` is a copy of the page `p`, and `blank` is not usable."""

    def run(documents, shares=SHARES, **settings):
        places = [
            {"role": "training", "is_own": True, "source_dataset": "mine", "document_row": None}
            | {"document_id": f"bytes of {name}", "document": name, "page": at + 1, "page_id": page}
            for name, pages in documents.items()
            for at, page in enumerate(pages)
        ]
        usable = sorted({place["page_id"] for place in places} - {"blank"})
        same = [{"page_id": page, "other_page_id": page.split("~")[0]} for page in usable if "~" in page]
        run_model(
            "document_contents",
            settings=settings_with(splits=shares, **settings).to_table(),
            document_pages=pa.Table.from_pylist(places),
            compared_pages=pa.table({"page_id": usable}),
            copy_groups=pa.table({"page_id": usable, "copy_group": [page.split("~")[0] for page in usable]}),
            same_pages=pa.Table.from_pylist(same, COPIES),
        )
        run_model("document_ties")
        return {row["document"]: row for row in run_model("document_splits")}

    return run


def collection(rng, prefix, families):
    """Documents with their versions, excerpts of one page, boilerplate and blank pages. And who belongs together."""
    documents, together = {}, []
    for family in range(families):
        name = f"{prefix}{family:03d}"
        own = [f"{name}/{page}" for page in range(rng.randint(8, 20) if rng.random() < 0.6 else rng.randint(1, 3))]
        documents[name] = ["terms"] * (rng.random() < 0.6) + own + ["blank"] * rng.choice([0, 0, 1, 30])
        versions = [f"{name} v{version}" for version in range(rng.randint(0, 3) if len(own) >= 8 else 0)]
        for version in versions:
            pages = [rng.choice([page, f"{page}~{version}"]) for page in rng.sample(own, len(own) - 1)]
            documents[version] = [*pages, f"{version}/new"]
        together.append({name, *versions})
        if len(own) >= 8 and rng.random() < 0.3:
            documents[f"{name} excerpt"] = [f"{own[0]}~excerpt", f"{name}/a", f"{name}/b"]
            together.append({f"{name} excerpt"})
    return documents, together


def families_of(splits):
    families = defaultdict(set)
    for name, row in splits.items():
        families[row["family"]].add(name)
    return sorted(map(sorted, families.values()))


def sides(splits):
    return {name: row["split"] for name, row in splits.items()}


@pytest.mark.parametrize("seed", range(8))
def test_copies_stay_together_and_no_held_out_page_is_left_to_training(split, run_model, seed):
    rng = random.Random(seed)
    documents, together = collection(rng, "a", 30)
    splits = split(documents)
    assert families_of(splits) == sorted(map(sorted, together))
    assert all(len({splits[name]["split"] for name in family}) == 1 for family in together)

    corpus = {(row["split"], row["page_id"]) for row in run_model("split_pages")}
    shown = {(splits[name]["split"], page) for name, pages in documents.items() for page in pages if page != "blank"}
    assert corpus == {(side, page) for side, page in shown if side != "train"}
    originals = {page.split("~")[0] for _, page in corpus}
    held_out = {row["page_id"] for row in run_model("held_out_pages")}
    assert held_out == {page for _, page in shown if page.split("~")[0] in originals}
    assert any(side == "train" and page in held_out for side, page in shown)

    later = {
        f"{name} (1)": [f"{page}~1" for page in documents[name] if page != "blank"] for name in list(documents)[:9]
    }
    grown = split(collection(rng, "b", 30)[0] | later | documents, random_seed=seed + 1)
    assert sides(splits).items() <= sides(grown).items()

    wider = sides(split(documents, SHARES | {"test": 0.6}))
    assert {(before, wider[name]) for name, before in sides(splits).items() if wider[name] != before} == {
        ("train", "test")
    }


def test_a_chain_of_versions_is_one_family_and_a_common_form_ties_nothing(split):
    chain = {f"draft {at}": [f"page {page}" for page in range(4 * at, 4 * at + 20)] for at in range(12)}
    forms = {f"invoice {at}": ["cover", f"sums {at}", "terms"] for at in range(300)}
    splits = split(chain | forms | {"terms alone": ["terms"]})
    assert families_of(splits) == sorted([sorted(chain), *([name] for name in forms), ["terms alone"]])
    assert 70 < list(sides(splits).values()).count("test") < 110


def test_too_few_documents_are_refused_with_shares_that_work(split, run_model):
    rng, advised = random.Random(0), 0
    for attempt in range(40):
        documents = {f"{attempt} {at}": [f"page {at}"] for at in range(rng.randint(1, 5))}
        shares = rng.choice([{"test": 0.1}, {"validation": 0.9}, {"validation": 0.1, "test": 0.7}, SHARES])
        is_sound = set(sides(split(documents, shares)).values()) == {"train", *shares}
        faults = run_model("split_faults")
        assert bool(faults) != is_sound
        if len(documents) <= len(shares):
            assert f"need at least {len(shares) + 1}" in faults[0]["message"]
        elif faults:
            advised += 1
            advice = yaml.safe_load(re.search(r"use splits: (\{.*\})", faults[0]["message"])[1])
            assert set(sides(split(documents, advice)).values()) == {"train", *shares}
    assert advised > 10
