"""Fixtures for the kasl area: a data directory and a frozen clock."""

from datetime import datetime

import pytest

NOW = datetime(2026, 10, 21, 15, 0)
TODAY, YESTERDAY = "2026-10-21", "2026-10-20"

for_legacy_schemas = pytest.mark.parametrize("schema", [18, 21])


@pytest.fixture(autouse=True, name="data_directory")
def create_data_directory(tmp_path, monkeypatch):
    data_directory = tmp_path / "kasl #1 %41"
    data_directory.mkdir()
    monkeypatch.setenv("TOIL_KASL_DATA_DIR", str(data_directory))
    monkeypatch.setattr("toil.areas.kasl.timestamps.get_current_time", lambda: NOW)
    return data_directory
