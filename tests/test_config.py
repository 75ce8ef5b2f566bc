"""Settings that stand in the wrong place."""

import pytest

from harvester.config import load_config
from harvester.crawling.arguments import COMMON, parse_arguments
from harvester.errors import UsageError


def test_a_misplaced_setting_is_told_where_it_belongs(tmp_path):
    (file := tmp_path / "harvester.toml").write_text('HARVESTER_OCR = "never"')
    with pytest.raises(UsageError, match=r"HARVESTER_OCR under a heading \[settings]"):
        load_config(overrides={"HARVESTER_CONFIG": file})
    with pytest.raises(UsageError, match="Give it with -s"):
        parse_arguments(COMMON, {"DOWNLOAD_DELAY": "4"})
