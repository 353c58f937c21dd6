"""Prepares each connection that the profile opens: the database's folder, and one missing SQL function."""

import unicodedata
from pathlib import Path
from typing import Any

import pyarrow as pa
from dbt.adapters.duckdb.plugins import BasePlugin
from duckdb import DuckDBPyConnection
from duckdb.func import PythonUDFType
from duckdb.sqltypes import VARCHAR


def nfkc_casefold(texts: pa.ChunkedArray) -> pa.Array:
    """Unicode compatibility form with case folded away. DuckDB has only NFC and `lower`."""
    # Folding can undo a composition, hence the second pass.
    folded = (unicodedata.normalize("NFKC", text).casefold() for text in texts.to_pylist())
    return pa.array([unicodedata.normalize("NFKC", text) for text in folded], pa.string())


class Plugin(BasePlugin):
    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        Path(creds.path).parent.mkdir(parents=True, exist_ok=True)

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        conn.create_function("nfkc_casefold", nfkc_casefold, [VARCHAR], VARCHAR, type=PythonUDFType.ARROW)
