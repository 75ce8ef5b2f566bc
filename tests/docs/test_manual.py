"""The manual agrees with the code, and its examples run."""

import re
import shlex
import subprocess
import sys
import tomllib

import click
import pytest

from docs.reference import refreshed
from harvester import cli
from harvester.config import load_config
from harvester.crawling.arguments import parse_arguments
from harvester.demo.pdf import build_pdf
from harvester.spiders import feeds, gpo, scotus
from tests.sites.server import Reply
from tests.support import ROOT, environment

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def python_example(page):
    return re.search(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_tables_are_current_and_links_lead_somewhere(page):
    text = page.read_text()
    assert refreshed(text) == text, "Run: python -m docs.reference"
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_example_names_a_real_command_with_its_options(page):
    for line in re.findall(r"^harvester (\w.*)", page.read_text().replace("\\\n", ""), re.MULTILINE):
        words = shlex.split(line, comments=True)
        command = cli.group
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
        assert command, line
        given = {word.partition("=")[0] for word in words if word.startswith("--")}
        options = [each for each in command.params if isinstance(each, click.Option)]
        assert given <= {name for each in options for name in (*each.opts, *each.secondary_opts)}, line
        assert all(given & set(each.opts) for each in options if each.required), line


def test_the_example_configuration_is_accepted():
    example = ROOT / "harvester.example.toml"
    spiders = (gpo.GpoSpider, scotus.ScotusSpider, feeds.FeedsSpider)
    assert set(tomllib.loads(example.read_text())["spiders"]) == {spider.name for spider in spiders}
    for spider in spiders:
        config = load_config(spider.name, {"HARVESTER_CONFIG": example})
        parsed = parse_arguments(spider.all_arguments(), config.arguments)
        assert all(parsed[name] for name in config.arguments)


def test_the_example_spider_harvests_a_site(harvest, site):
    (harvest.folder / "my_spiders.py").write_text(python_example("adding-a-spider.md"))
    link = '<a class="minutes" data-date="2026-0{0}-01" href="/{0}.pdf">Meeting {0}</a>'
    site["/minutes"] = Reply(link.format(1) + '<a rel="next" href="/older">Older</a>')
    site["/older"] = Reply(link.format(2))
    site["/1.pdf"] = site["/2.pdf"] = Reply(build_pdf(["The pier is to be mended."]), "application/pdf")
    harvest.crawl("minutes", base_url=site.url, SPIDER_MODULES="harvester.spiders,my_spiders")
    found = {hit.id: hit.title for hit in harvest.search("pier", where={"body": "council"})}
    assert found == {"minutes/2026-01-01": "Meeting 1", "minutes/2026-02-01": "Meeting 2"}


def test_the_python_example_runs_without_scrapy(harvest):
    (harvest.folder / "report").write_bytes(build_pdf(["A cover.", "A lighthouse."], title="Lamps"))
    harvest.crawl("files", path="report")
    program = python_example("operating.md") + "import sys; assert 'scrapy' not in sys.modules"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=harvest.folder, env=environment())
    kind, title, hit, count, record = printed.decode().splitlines()
    assert (kind, title) == ("application/pdf", "Lamps [None, None]")
    assert hit.endswith("/report 2 A lighthouse.")
    # The title, "Lamps", finds the first page.
    assert count == "2"
    assert record.endswith("/report 23")
