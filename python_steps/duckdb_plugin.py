"""Prepares each connection that the profile opens: its folders, its lock, and one missing SQL function."""

import unicodedata
from pathlib import Path
from typing import Any

import pyarrow as pa
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection
from duckdb.func import PythonUDFType
from duckdb.sqltypes import VARCHAR

from python_steps.errors import BuildError
from python_steps.locks import require_unlocked


def nfkc_casefold(texts: pa.ChunkedArray) -> pa.Array:
    """Unicode compatibility form with case folded away. DuckDB has only NFC and `lower`."""
    # Folding can undo a composition, hence the second pass.
    folded = (unicodedata.normalize("NFKC", text).casefold() for text in texts.to_pylist())
    return pa.array([unicodedata.normalize("NFKC", text) for text in folded], pa.string())


class Plugin(BasePlugin):
    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        try:
            (Path(creds.path).with_suffix("") / "tables").mkdir(parents=True, exist_ok=True)
            require_unlocked(Path(creds.path), config)
        except BuildError as error:
            raise DbtRuntimeError(str(error)) from None

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        conn.create_function("nfkc_casefold", nfkc_casefold, [VARCHAR], VARCHAR, type=PythonUDFType.ARROW)
