import configparser
import re
import tomllib

from tests.support import ROOT


def test_scrapy_is_recent_and_scrapyd_listens_only_on_this_machine():
    required = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (least,) = re.findall(r"^scrapy>=(\d+)\.(\d+)", "\n".join(required), re.MULTILINE)
    assert tuple(map(int, least)) >= (2, 19)
    scrapyd = configparser.ConfigParser()
    scrapyd.read(ROOT / "deploy/scrapyd.conf")
    assert scrapyd["scrapyd"]["bind_address"] == "127.0.0.1"
