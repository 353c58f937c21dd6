"""The settings of a build: their names, types and ranges. Their defaults are in dbt_project.yml."""

from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, Union, get_args, get_origin

import pyarrow as pa
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

Count = Annotated[int, Field(strict=True, ge=0, lt=2**31)]
PositiveCount = Annotated[int, Field(strict=True, ge=1, lt=2**31)]
Amount = Annotated[float, Field(strict=True, ge=0, allow_inf_nan=False)]
Share = Annotated[float, Field(strict=True, ge=0, le=1)]
Names = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value or [])]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    target: str
    database: str

    data: Names
    sources: Names
    benchmarks: Names
    local_repos: dict[str, str]
    max_source_files: PositiveCount | None
    demo_data: bool

    rebuild_docmatix: bool
    docmatix_depth: PositiveCount
    docmatix_negatives: Count | None
    find_pages: bool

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

    model_set: Literal["cpu", "gpu"] | None
    page_encoder: str | None
    retriever: str | None
    dense_retriever: str | None
    translator: str | None
    query_prefix: str | None
    dense_query_prefix: str | None
    trust_remote_code: bool

    translator_url: str | None
    translator_requests: Annotated[int, Field(strict=True, ge=1, le=2048)]
    translator_retries: Count
    translator_timeout: Annotated[float, Field(strict=True, gt=0, allow_inf_nan=False)]

    ocr: bool
    pdf_dpi: Annotated[int, Field(ge=36, le=600)]
    executor: Literal["local"]
    random_seed: Count

    @property
    def folder(self) -> Path:
        """Where this target's own files go."""
        return Path(self.database).with_suffix("")

    @property
    def cache(self) -> Path:
        return Path(self.database).parent / "cache"

    def to_table(self) -> pa.Table:
        fields = type(self).model_fields
        schema = pa.schema({name: arrow_type(field.annotation) for name, field in fields.items()})
        return pa.Table.from_pylist([self.model_dump()], schema)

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
    if origin is list:
        return pa.list_(arrow_type(arguments[0]))
    if origin is dict:
        return pa.map_(*map(arrow_type, arguments))
    return {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}[annotation]
