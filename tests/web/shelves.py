"""A small archive that has something of everything, made by real crawls."""

import io
import zipfile

from PIL import Image

from extractors.feeds.model import Subscription
from harvester.archive import Archive
from harvester.demo.pdf import build_pdf
from harvester.demo.volume import typeset, volume_pages
from harvester.sources.feeds.store import feed_list
from tests.crawling.harness import Harvest
from tests.sites.feeds import rss, stories
from tests.sites.scotus import serve_volumes
from tests.sites.server import Reply, Site

# It would set the flag if it ever ran, or were taken for markup.
SCRIPT = "<script>window.ran=1</script><img src=x onerror=window.ran=1>"
ESCAPED = SCRIPT.replace("<", "&lt;")
ODD_NAME = "50% of <b>a? #1 é.txt"
HEARING = ["The committee met at dawn.", "Witnesses spoke of the lighthouse keeper.", "It adjourned."]


def fill(folder):
    harvest, files = Harvest(folder), folder / "in"
    files.mkdir()
    (files / "hearing.pdf").write_bytes(build_pdf(HEARING, title="Hearing on lights"))
    (files / "lamps.txt").write_text("The lighthouse at the café was immune to storms.")
    (files / "long.txt").write_text("An ordinary line of a long log.\n" * 8000 + "Here is the needle.")
    (files / ODD_NAME).write_text("An oddly named file.")
    (files / "hostile.html").write_text(f"<html><title>{ESCAPED}</title><p>Trap {ESCAPED}</p>{SCRIPT}</html>")
    (files / "notice.pdf").write_text("<html><body><p>The ferry is cancelled.</p></body></html>")
    Image.linear_gradient("L").save(files / "scan.png")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as box:
        box.writestr("inner/minutes.txt", "Minutes of the harbour board.")
    (files / "box.zip").write_bytes(packed.getvalue())
    (folder / "about.csv").write_text(
        "file,date,committee,congress\n"
        "hearing.pdf,1999-04-01,senate-finance,106\nlamps.txt,2020,house-rules,116\n"
    )
    harvest.crawl("files", path=files, metadata="about.csv", HARVESTER_OCR="never", status=3)
    with Site() as site:
        pages = volume_pages()
        del pages[2]
        serve_volumes(site, {900: typeset(pages.values())})
        harvest.crawl("scotus", base_url=site.url, status=None)
        site["/feed.xml"] = rss(*stories(site, "the new pier"))
        site["/down.xml"] = Reply("", status=500)
        with Archive(harvest.archive) as archive, archive.catalog.write() as db:
            # So the log of decisions starts empty.
            feed_list.add(db, [Subscription(f"{site.url}/{name}.xml") for name in ("feed", "down")])
        harvest.crawl("feeds", status=3)
        (folder / "urls.txt").write_text(f"{site.url}/lost-1.pdf\n{site.url}/lost-2.pdf\n")
        harvest.crawl("urls", urls="urls.txt", status=3)
    return harvest.archive
