"""Each data contract fails on data that breaks it, and a failure leaves the previous export as it was."""

import duckdb
import pytest

from vdrforge.duckdb_plugin import Plugin

A_TRANSLATION = "(select min(row_idx) from train_pairs where english_query_id is not null)"
MULTILINGUAL = "source_dataset like 'vdr_multilingual_%'"
WITH_NEGATIVES = "query_row_idx = (select min(query_row_idx) from hard_negatives where len(neg_row_idxs) = 4)"

EXPORT = "models/export/export.py"  # its name alone would select the whole folder
KEYS = {
    **dict.fromkeys(["dropped_pairs", "selected_pairs"], "pair_id"),
    **dict.fromkeys(["pages", "copy_groups", "leaked_pages", "selected_pages", "corpus_pages"], "page_id"),
    "clean_pairs": "query_id",
    "sources_in_use": "source_dataset",
}
CORRUPTIONS = {
    "rows_are_numbered_from_zero_without_gaps": "update train_pairs set row_idx = 9999 where row_idx = 3",
    "unique_train_pairs_query_id": "update train_pairs set query_id = 'same' where row_idx < 2",
    "translations_have_their_english_row": (
        f"update train_pairs set english_query_id = 'gone' where row_idx = {A_TRANSLATION}"
    ),
    "no_query_is_empty_or_repeated_on_its_page": (
        "update train_pairs set page_id = 'p', query = if(row_idx = 0, 'Why?', ' WHY') where row_idx < 2"
    ),
    "no_query_is_in_a_benchmark": """
        update train_pairs set query = (select replace(upper(min(benchmark_query)), ' ', ', ') from benchmark_queries)
        where row_idx = 0""",
    "no_page_is_in_a_benchmark": "update train_pairs set page_id = (select min(page_id) from leaked_pages)",
    "languages_are_allowed": f"update train_pairs set lang = 'nl' where row_idx = {A_TRANSLATION}",
    "samples_have_the_requested_sizes": (
        "delete from train_pairs where query_id = (select min(query_id) from clustered_sample)"
    ),
    "clusters_keep_within_their_share": "update train_pairs set cluster_id = 0 where cluster_id = 1",
    "multilingual_sample_is_in_proportion": f"delete from train_pairs where {MULTILINGUAL} and lang = 'es'",
    "no_language_has_too_many_translations": (
        "update train_pairs set lang = 'fr' where source_dataset like '%_translated_de'"
    ),
    "every_row_has_one_list_of_negatives": "delete from hard_negatives where query_row_idx = 5",
    "negative_lists_are_aligned_and_best_first": (
        f"update hard_negatives set neg_scores = neg_scores[:3] where {WITH_NEGATIVES}"
    ),
    "negatives_score_below_their_positive": (
        f"update hard_negatives set positive_score = neg_scores[1] where {WITH_NEGATIVES}"
    ),
    "negatives_are_exported_pages": (
        f"update hard_negatives set neg_row_idxs = neg_row_idxs[:3] || [9999] where {WITH_NEGATIVES}"
    ),
    "negatives_are_on_another_page": f"""
        update hard_negatives set neg_row_idxs = [{A_TRANSLATION}], neg_scores = [0]
        where query_row_idx = (
            select english.row_idx from train_pairs as english, train_pairs as translated
            where translated.row_idx = {A_TRANSLATION} and translated.english_query_id = english.query_id
        )""",
    "negatives_are_distinct_pages": (
        f"update hard_negatives set neg_row_idxs = neg_row_idxs[:3] || neg_row_idxs[:1] where {WITH_NEGATIVES}"
    ),
    "negatives_are_not_known_positives": """
        insert into known_positives
        select english.loose_query, shown.page_id
        from selected_pairs as translated
        join selected_pairs as english on translated.english_query_id = english.query_id
        join chosen_negatives as shown on translated.pair_id = shown.pair_id
        anti join chosen_negatives as own on english.pair_id = own.pair_id and own.page_id = shown.page_id
        limit 1""",
    "every_pair_has_one_outcome": "delete from pair_outcomes where outcome = 'missing_page'",
    "outcomes_are_ours_or_a_filters": "update pair_outcomes set outcome = 'lost' where outcome = 'duplicate'",
    "kept_pairs_are_the_exported_rows": "update pair_outcomes set outcome = 'not_sampled' where row_idx = 0",
    "docmatix_positives_are_retrieved_pages_of_their_document": "update located_pairs set positive_rank = 4",
    "docmatix_negatives_are_distinct_pages_of_other_documents": "update searched_documents set page_keys = []",
    "marts_were_built_with_these_settings": "update settings set retriever = 'another@1'",
    "counts_add_up_to_the_exported_rows": "delete from language_counts where lang = 'pt'",
    "every_translation_has_one_outcome": f"delete from pair_outcomes where row_idx = {A_TRANSLATION}",
    "every_row_is_on_its_page_of_its_document": "update train_pairs set page = page + 1 where row_idx = 0",
    "no_filtered_pair_is_exported": "insert into filtered_pairs (pair_id) select min(pair_id) from train_pairs",
    "no_page_of_the_corpus_is_bad": (
        "update pages set defect = 'blank_page' where page_id = (select min(page_id) from corpus_pages)"
    ),
    "the_corpus_holds_the_pages_that_rows_name_and_no_others": "insert into corpus_pages (page_id) values ('stray')",
    "only_named_metadata_is_exported": """
        alter view corpus_queries rename to sound_queries;
        create view corpus_queries as select * replace (map {'salary': '1'} as metadata) from sound_queries""",
    "every_usable_page_of_own_documents_is_a_candidate": """
        alter view documents rename to sound_documents;
        create view documents as select * replace (true as is_own) from sound_documents""",
    **dict.fromkeys(
        ["documents_are_unique", "document_pages_are_unique"],
        "insert into source_rows from source_rows where len(page_ids) > 0 limit 1",
    ),
    "unique_pool_pair_id": "insert into given_pairs from given_pairs limit 1",
    "no_written_query_fails_a_check": "update train_pairs set written_by = 'model', failed_checks = ['markup']",
    "rows_agree_with_the_judge": """
        insert into verdicts by name
        select pair_id, page_id, false as is_positive, true as answers from chosen_negatives limit 1""",
    "nothing_held_out_is_in_training": """
        insert into document_splits by name select min(document_id) as document_id, 'test' as split from train_pairs""",
    "held_out_queries_are_answered_in_their_split": (
        "insert into eval_queries (split, positive_page_ids) values ('test', ['elsewhere'])"
    ),
    "corrections_are_applied": """
        insert into corrections by name
        select query_id, 'not_negative' as action, neg_page_ids[1] as docid
        from train_pairs join corpus_negatives on row_idx = query_row_idx where len(neg_page_ids) > 0 limit 1""",
    "rankings_are_unique": "insert into rankings from rankings limit 1",
    **{f"unique_{table}_{key}": f"insert into {table} from {table} limit 1" for table, key in KEYS.items()},
    "unique_named_files_source_file": "insert into named_files (source_file) values ('a.pdf'), ('a.pdf')",
}
WARNING, MIX_WARNING = "every_language_has_its_translations", "the_sample_has_the_wanted_mix"
# test_review.py builds from data that sets these off.
OTHER_WARNINGS = [
    "no_page_is_dropped_as_bad",
    "every_row_has_a_negative",
    "a_text_retriever_has_the_text_of_every_page",
]


@pytest.fixture
def corrupt(demo, tmp_path):
    """Corrupts a copy of the demo, builds `selected` and the export, and returns how each ended."""

    def run(corruption, *selected, succeeds=False):
        copy = demo.copy_to(tmp_path / "copy")
        copy.sql(corruption)
        before = copy.exported_files(), copy.output.stat().st_ino
        run.log = copy.dbt("build", "--indirect-selection", "empty", "--select", *selected, EXPORT, succeeds=succeeds)
        untouched = before == (copy.exported_files(), copy.output.stat().st_ino)
        return copy.statuses(), untouched

    return run


def test_every_data_test_has_a_corruption(demo):
    nodes = demo.artifact("manifest.json")["nodes"].values()
    tests = {node["name"] for node in nodes if node["resource_type"] == "test"}
    assert tests == {*CORRUPTIONS, WARNING, MIX_WARNING, *OTHER_WARNINGS}


@pytest.mark.parametrize("contract", CORRUPTIONS)
def test_a_contract_finds_its_corruption(demo, contract):
    with duckdb.connect(demo.database) as connection:
        Plugin.configure_connection(None, connection)
        assert connection.execute(demo.compiled[contract]).fetchall() == []
        connection.execute(f"begin; {CORRUPTIONS[contract]}")
        assert connection.execute(demo.compiled[contract]).fetchall() != []
        connection.rollback()


def slow_but_first(cases):
    return [pytest.param(*case, marks=[pytest.mark.slow] if at else []) for at, case in enumerate(cases)]


@pytest.mark.parametrize("contract", slow_but_first(zip(CORRUPTIONS)))
def test_a_broken_contract_holds_back_the_export(corrupt, contract):
    assert corrupt(CORRUPTIONS[contract], contract) == ({contract: "fail", "export": "skipped"}, True)


@pytest.mark.parametrize(
    "contract",
    slow_but_first(
        zip(["negatives_are_distinct_pages", "unique_train_pairs_query_id", "marts_were_built_with_these_settings"])
    ),
)
def test_the_export_alone_refuses_data_that_breaks_a_contract(corrupt, contract):
    assert corrupt(CORRUPTIONS[contract]) == ({"export": "error"}, True)
    assert "Nothing is exported while the data test" in corrupt.log


@pytest.mark.slow
def test_the_export_refuses_data_that_was_never_tested(corrupt):
    assert corrupt("drop schema main_failures cascade") == ({"export": "error"}, True)
    assert "Use `dbt build`, not `dbt run`" in corrupt.log


@pytest.mark.parametrize(
    ("mart", "corruption"),
    slow_but_first(
        [
            ("train_pairs", "alter table selected_pairs alter cluster_id type varchar"),
            ("train_pairs", "update selected_pairs set lang = null where lang = 'pt'"),
            ("hard_negatives", "alter table chosen_negatives alter score type double"),
            ("pair_outcomes", "alter table given_pairs alter page type double"),
            ("source_counts", "alter table given_pairs alter source_dataset type blob using encode(source_dataset)"),
            ("language_counts", "alter table given_pairs alter lang type blob using encode(lang)"),
            ("cluster_counts", "alter table cluster_sizes alter pairs type double"),
        ]
    ),
)
def test_a_broken_column_contract_holds_back_the_export(corrupt, mart, corruption):
    assert corrupt(corruption, mart) == ({mart: "error", "export": "skipped"}, True)


def test_a_shortfall_of_translations_only_warns(corrupt):
    corruption = "delete from kept_translations where lang = 'it'"
    statuses, _ = corrupt(corruption, "translation_shortfalls", WARNING, succeeds=True)
    assert statuses == {"translation_shortfalls": "success", WARNING: "warn", "export": "success"}


@pytest.mark.slow
def test_a_missed_mix_only_warns_with_both_mixes(corrupt):
    corruption = "update source_supply set wanted_share = 0.2"
    statuses, _ = corrupt(corruption, "mix_shortfalls", "built_settings", MIX_WARNING, succeeds=True)
    assert statuses[MIX_WARNING] == "warn"
    assert "Wanted: colpali_train_set 20.0%" in corrupt.log
    assert "Sampled: colpali_train_set 1" in corrupt.log
