"""The settings of a build: their names, types and ranges. Their defaults are in dbt_project.yml."""

from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, Union, get_args, get_origin

import pyarrow as pa
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Count = Annotated[int, Field(strict=True, ge=0, lt=2**31)]
PositiveCount = Annotated[int, Field(strict=True, ge=1, lt=2**31)]
Amount = Annotated[float, Field(strict=True, ge=0, allow_inf_nan=False)]
Share = Annotated[float, Field(strict=True, ge=0, le=1)]
HeldOutShare = Annotated[float, Field(strict=True, gt=0, lt=1)]
AsList = BeforeValidator(lambda value: [value] if isinstance(value, str | dict) else value or [])
Names = Annotated[list[str], AsList]
# `false` says that no column has the role. A table stores it as the empty name.
Column = Annotated[str | None, BeforeValidator(lambda value: "" if value is False else value)]

ModelRole = Literal["page_encoder", "retriever", "dense_retriever", "translator", "query_writer", "judge"]

ROLES = ("query", "file", "image", "page", "lang", "id", "text")


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class OwnSource(Strict):
    """One entry of `data` or `benchmarks`. Once resolved, a dataset in `data` has `files`, and a pairs file none."""

    path: str | None = None
    repo: str | None = None
    revision: str | None = None
    split: str | None = None
    files: str | None = None
    root: str | None = None
    name: str | None = None
    language: str = "en"
    licence: str | None = None
    has_pairs: bool = True  # found out, not given: false for documents that come without queries
    metadata: Annotated[tuple[str, ...], AsList] = ()  # the other columns that are exported

    # The user's name for each column.
    query: Column = None
    file: Column = None
    image: Column = None
    page: Column = None
    lang: Column = None
    id: Column = None
    text: Column = None

    @model_validator(mode="before")
    @classmethod
    def from_path(cls, entry: Any) -> Any:
        return {"path": str(entry)} if isinstance(entry, str | int) else entry

    @property
    def is_pairs_file(self) -> bool:
        return self.has_pairs and self.path is not None and self.files is None

    @property
    def folder(self) -> Path:
        """The folder that `path` is, or lies in."""
        path = Path(self.path or "/")
        return path if path.is_dir() else path.parent

    def column(self, role: str) -> str:
        return getattr(self, role) or role


class Evaluated(Strict):
    """One entry of `evaluate`. Once resolved, `model` is pinned, and `name` is what the user called it."""

    model: str
    name: str | None = None
    query_prefix: str | None = None

    @model_validator(mode="before")
    @classmethod
    def from_name(cls, entry: Any) -> Any:
        return {"model": entry} if isinstance(entry, str) else entry


class Settings(Strict):
    target: str
    database: str

    data: Annotated[list[OwnSource], AsList]
    sources: Names
    benchmarks: Annotated[list[OwnSource], AsList]
    local_repos: dict[str, str]
    max_source_files: PositiveCount | None
    max_bad_share: Share
    demo_data: bool

    rebuild_docmatix: bool
    docmatix_depth: PositiveCount
    docmatix_negatives: Count | None
    find_pages: bool

    written_queries: Count | None
    query_instructions: Annotated[str, Field(max_length=4000)] | None
    query_checks: Literal["written", "all"]

    filters: Names
    corrections: str | None
    splits: Annotated[dict[Literal["validation", "test"], HeldOutShare], Field(min_length=1)] | None
    evaluate: Annotated[list[Evaluated], AsList]
    layouts: Annotated[list[Literal["published", "corpus"]], AsList, Field(min_length=1)]

    sample_size: PositiveCount | None
    source_weights: dict[str, Amount] | None
    multilingual_size: Count | None
    clusters: PositiveCount
    pca_dimensions: PositiveCount
    cluster_share: Annotated[list[Share], Field(min_length=2, max_length=2)]

    translated_queries: Count
    languages: Names
    translation_spares: Amount

    negatives: Count
    candidate_depth: PositiveCount
    margin: Amount
    search: Literal["auto", "exact", "shortlist"]
    judge_depth: PositiveCount

    model_set: Literal["cpu", "gpu"] | None
    page_encoder: str | None
    retriever: str | None
    dense_retriever: str | None
    translator: str | None
    query_writer: str | None
    judge: str | None
    query_prefix: str | None
    dense_query_prefix: str | None
    trust_remote_code: bool
    unchecked_models: Annotated[list[ModelRole], AsList]

    translator_url: str | None
    query_writer_url: str | None
    judge_url: str | None
    translator_requests: Annotated[int, Field(strict=True, ge=1, le=2048)]
    translator_retries: Count
    translator_timeout: Annotated[float, Field(strict=True, gt=0, allow_inf_nan=False)]

    ocr: bool
    pdf_dpi: Annotated[int, Field(ge=36, le=600)]
    executor: Literal["local", "ray"]
    ray_address: str | None
    random_seed: Count

    @property
    def folder(self) -> Path:
        """Where this target's own files go."""
        return Path(self.database).with_suffix("")

    @property
    def is_docmatix_alone(self) -> bool:
        """Whether the build ends with Docmatix-IR. dbt_project.yml chooses its models by the same rule."""
        return self.target.startswith("docmatix_ir")

    @property
    def writes_queries(self) -> bool:
        if self.written_queries is None:
            return not all(source.has_pairs for source in self.data)
        return self.written_queries > 0

    @property
    def cache(self) -> Path:
        return Path(self.database).parent / "cache"

    def retrieving_with(self, entry: Evaluated) -> Self:
        """These settings, with a model of `evaluate` in the retriever's place."""
        return self.model_copy(update={"retriever": entry.model, "query_prefix": entry.query_prefix})

    def to_table(self) -> pa.Table:
        return pa.Table.from_pylist([self.model_dump()], pa.schema(arrow_type(type(self))))

    @classmethod
    def from_table(cls, table: pa.Table) -> Self:
        [row] = table.to_pylist(maps_as_pydicts="strict")
        return cls.model_validate(row)


def arrow_type(annotation: Any) -> pa.DataType:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Annotated, Union, UnionType):
        return arrow_type(next(argument for argument in arguments if argument is not NoneType))
    if origin is Literal:
        return pa.string()
    if origin in (list, tuple):
        return pa.list_(arrow_type(arguments[0]))
    if origin is dict:
        return pa.map_(*map(arrow_type, arguments))
    if issubclass(annotation, BaseModel):
        return pa.struct({name: arrow_type(field.annotation) for name, field in annotation.model_fields.items()})
    return {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}[annotation]
