"""A built imitation of govinfo, with the faults that the real site is known or reported to have.

Only the markup of committee pages follows real captures. The JSON, the index, the sitemaps, the feed and the
error page follow descriptions of them, and the page's script is our own.
"""

import csv
import hashlib
import io
import json
import lzma
import re
import zipfile
from dataclasses import dataclass, field
from html import escape
from itertools import count

from harvester.demo.pdf import build_pdf
from tests.sites.server import Reply, Site, redirect

LIVE = "https://www.govinfo.gov"
COMMITTEES = {
    "senate-budget": ("Budget", "ssbu00"),
    "senate-finance": ("Finance", "ssfi00"),
    "senate-aging": ("Special Committee on Aging", "spag00"),
    "senate-y2k": ("Special Committee on the Y2K Technology Problem", None),
    "senate-drugcaucus": ("Caucus on International Narcotics Control", "scnc00"),
    "house-budget": ("Budget", "hsbu00"),
    "house-rules": ("Rules", "hsru00"),
    "joint-economic": ("Joint Economic Committee", "jsec00"),
}
ROBOTS = "User-agent: *\nDisallow: /search/\nDisallow: /app/search/\n"
ERROR_PAGE = "<!DOCTYPE html><html><title>Page Not Found | GovInfo</title><body>Page Not Found</body></html>"
GENERATING = Reply("<!DOCTYPE html><html><body><h1>Generating File</h1>Please wait.</body></html>")
EMPTY_FILE = Reply(b"", "application/zip")
NOT_FOUND = Reply("Not found", status=404)
TO_ERROR = redirect("/error")


def as_json(value):
    return Reply(json.dumps(value), "application/json")


def busy(seconds=1):
    message = json.dumps({"message": "Generating ZIP file. Please retry your request again"})
    return Reply(message, "application/json", 503, {"Retry-After": seconds})


# The answer for a Congress with no documents has never been captured. It may be any of these.
EMPTY_ANSWERS = [as_json({"childNodes": []}), as_json({"childNodes": None}), as_json({})]
ABSENT_ANSWERS = [NOT_FOUND, TO_ERROR]


@dataclass
class Package:
    id: str
    committees: tuple = ("senate-finance",)
    title: str = "A built paper"
    date: str = "2024-03-05"
    # The stems of its files. Default: the package's id.
    parts: tuple = ()
    formats: tuple = ("html", "pdf")
    # The level-one panel, when it is not the collection's.
    panel: str | None = None
    # Given instead of built: the files by their place, and the MODS record.
    files: dict = field(default_factory=dict)
    mods: bytes = b""
    lastmod: str = "2024-06-21T19:58:14.558Z"

    def __post_init__(self):
        self.collection, congress = re.match(r"(?:GPO-)?([A-Z]+)-(\d*)", self.id).groups()
        self.congress = int(congress) if congress else None
        self.parts = self.parts or (self.id,)
        self.files = self.files or {
            place: self._render(kind, stem) for stem in self.parts for kind, place in self._places(stem)
        }
        self.mods = self.mods or self._mods()

    def phrase(self, stem=None):
        """Words that stand once in each rendition of a part, and on page 2 of its PDF."""
        return f"testimony about {re.sub(r'[^a-z0-9]', '', (stem or self.id).lower())}"

    def premis(self):
        objects = "".join(
            "<object><objectCharacteristics><fixity><messageDigestAlgorithm>SHA-256</messageDigestAlgorithm>"
            f"<messageDigest>{hashlib.sha256(body).hexdigest()}</messageDigest></fixity></objectCharacteristics>"
            "<storage><contentLocation><contentLocationValue>Public Access Rendition "
            f"{LIVE}/content/pkg/{self.id}/{place}</contentLocationValue></contentLocation></storage></object>"
            for place, body in self.files.items()
        )
        return f'<?xml version="1.0"?><premis xmlns="info:lc/xmlns/premis-v2">{objects}</premis>'.encode()

    def zip(self, build=0, replace=None):
        """Each build has other bytes, as on the real site. `replace` swaps members, or drops them by None."""
        dip = f'<?xml version="1.0"?><mets xmlns="http://www.loc.gov/METS/" ID="build-{build}"/>'.encode()
        members = {"dip.xml": dip, **self.files, "premis.xml": self.premis(), "mods.xml": self.mods}
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as package:
            for place, body in (members | (replace or {})).items():
                if body is not None:
                    member = zipfile.ZipInfo(f"{self.id}/{place}", (2019 + build % 50, 4, 4, 13, 12, 0))
                    package.writestr(member, body, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    def _places(self, stem):
        return [(kind, f"{kind}/{stem}.{'htm' if kind == 'html' else kind}") for kind in self.formats]

    def _render(self, kind, stem):
        sentence = f"The committee heard {self.phrase(stem)} this morning."
        if kind == "pdf":
            return build_pdf(["A built cover page, for tests only.", sentence])
        if kind == "xml":
            return f'<?xml version="1.0"?><report><p>{sentence}</p></report>'.encode()
        return f"<html>\n<title> - Built</title>\n<body><pre>\n{sentence}\n[all]</pre></body></html>".encode()

    def _mods(self):
        parts = [self._mods_part(number, stem) for number, stem in enumerate(self.parts, 1)]
        if len(parts) > 1:
            parts = [f'<relatedItem type="constituent">{part}</relatedItem>' for part in parts]
        return (
            f'<mods xmlns="http://www.loc.gov/mods/v3" version="3.3">'
            f"<titleInfo><title>{escape(self.title)}</title></titleInfo>"
            f"<originInfo><dateIssued>{self.date}</dateIssued></originInfo>"
            f"<extension><collectionCode>{self.id.split('-')[0]}</collectionCode>"
            f"<accessId>{self.id}</accessId><congress>{self.congress or ''}</congress></extension>"
            f"{''.join(parts)}</mods>"
        ).encode()

    def _mods_part(self, number, stem):
        title = escape(self.title) + (f", Part {number}" if len(self.parts) > 1 else "")
        files = "".join(
            f'<url access="raw object">{LIVE}/content/pkg/{self.id}/{place}</url>'
            for _, place in self._places(stem)
        )
        committees = "".join(map(_mods_committee, self.committees))
        return (
            f"<titleInfo><title>{title}</title></titleInfo><location>{files}</location>"
            f"<extension><accessId>{stem}</accessId>{committees}</extension>"
        )


def _mods_committee(key):
    name, authority = COMMITTEES[key]
    full = name if "Committee" in name or "Caucus" in name else f"Committee on the {name}"
    identity = f' authorityId="{authority}"' if authority else ""
    return (
        f'<congCommittee{identity} chamber="{key[0].upper()}">'
        f'<name type="authority-standard">{full}</name></congCommittee>'
    )


def saved_rows(data, committee):
    with lzma.open(data / "gpo/committee_pages/rows.tsv.xz", "rt", encoding="utf-8", newline="") as table:
        rows = csv.DictReader(table, delimiter="\t")
        return [row for row in rows if row["committee"] == committee]


def rebuilt_from_rows(data, committee):
    """Built packages with the ids, parts, titles and panels of a saved page's rows."""
    by_package = {}
    for row in saved_rows(data, committee):
        by_package.setdefault(row["package_id"], []).append(row)
    return [
        Package(
            package,
            (committee,),
            rows[0]["line1"],
            parts=tuple(dict.fromkeys(row["granule_id"] or package for row in rows)),
            panel=rows[0]["panel_collection"] if rows[0]["panel_collection"].startswith("OTHER") else None,
        )
        for package, rows in by_package.items()
    ]


class Govinfo(Site):
    """Serves `packages`. Faults go in with `site[path] = answer`, which comes first."""

    def __init__(self, packages=(), host="127.0.0.1", congresses=range(119, 103, -1), empty=EMPTY_ANSWERS):
        super().__init__(host)
        self.packages = {package.id: package for package in packages}
        self.congresses = congresses
        self.empty = empty
        # False: 404 above the level of a Congress, except to the committee page's own script.
        self.upper_levels = True
        # An answer that every listing gets, unless the page's script asks.
        self.refusal = None
        self._builds = count()
        self["/robots.txt"] = Reply(ROBOTS, "text/plain")
        self["/error"] = Reply(ERROR_PAGE)
        self["/app/browse.js"] = Reply(SCRIPT, "text/javascript")
        self["/browse/committee"] = Reply(_index())

    def add(self, *packages):
        self.packages |= {package.id: package for package in packages}
        return packages[0]

    def answer(self, visit):
        if visit.target in self.answers or visit.path in self.answers:
            return super().answer(visit)
        for pattern, serve in [
            (r"/wssearch/browsecommittee/chamber/(\w+)/committee/(\w+)(?:/collection/([\w-]+))?"
             r"(?:/congress/(\d+))?", self._listing),
            (r"/committee/([\w-]+)", self._page),
            (r"/content/pkg/([^/]+)\.zip", self._zip),
            (r"/(?:content|metadata)/pkg/([^/]+)/(.+)", self._file),
            (r"/sitemap/(\w+?)_sitemap_index\.xml", self._sitemap_index),
            (r"/sitemap/(\w+?)_(\d+)_sitemap\.xml", self._sitemap),
            (r"/rss/(\w+)\.xml", self._feed),
        ]:  # fmt: skip
            if match := re.fullmatch(pattern, visit.path):
                return serve(visit, *match.groups())
        return TO_ERROR

    def zips_fetched(self):
        return [visit.path.split("/")[-1].removesuffix(".zip") for visit in self.visits_to(".zip")]

    def _listing(self, visit, chamber, slug, panel, congress):
        from_page = visit.headers["X-Requested-With"] == "XMLHttpRequest"
        if self.refusal and not from_page:
            return self.refusal
        if not (congress or self.upper_levels or from_page):
            return NOT_FOUND
        path = visit.path.removeprefix("/wssearch/browsecommittee/")
        own = [each for each in self.packages.values() if f"{chamber}-{slug}" in each.committees]
        listed = [each for each in own if (each.panel or each.collection) == panel]
        if not panel:
            panels = sorted({each.panel or each.collection for each in own})
            nodes = [{"browsePath": f"{path}/collection/{name}", "value": name} for name in panels]
        elif not congress and not panel.startswith("OTHER"):
            nodes = [{"browsePath": f"{path}/congress/{n}", "value": f"{n}th"} for n in self.congresses]
        else:
            listed = [each for each in listed if not congress or each.congress == int(congress)]
            nodes = [_leaf(each, stem) for each in listed for stem in each.parts]
        if not nodes:
            return self.empty[int(congress or 0) % len(self.empty)]
        return as_json({"childNodes": [{"nodeValue": node, "childNodes": []} for node in nodes]})

    def _page(self, visit, key):
        return Reply(PAGE.replace("KEY", key)) if key in COMMITTEES else TO_ERROR

    def _zip(self, visit, package):
        if package not in self.packages:
            return TO_ERROR
        return Reply(self.packages[package].zip(next(self._builds)), "application/zip")

    def _file(self, visit, package, place):
        found = self.packages.get(package)
        body = found and {"mods.xml": found.mods, "premis.xml": found.premis(), **found.files}.get(place)
        kind = {"pdf": "application/pdf", "htm": "text/html"}.get(place.rsplit(".")[-1], "application/xml")
        return Reply(body, kind) if body else TO_ERROR

    def _years(self, code):
        # A paper is often published the year after its Congress has ended.
        years = {}
        for each in self.packages.values():
            if each.id.split("-")[0] == code:
                years.setdefault(1789 + 2 * (each.congress or 110), []).append(each)
        return years

    def _sitemap_index(self, visit, code):
        entries = [(f"{self.url}/sitemap/{code}_{year}_sitemap.xml", year) for year in self._years(code)]
        return _sitemap("sitemapindex", "sitemap", entries)

    def _sitemap(self, visit, code, year):
        packages = self._years(code).get(int(year), [])
        return _sitemap("urlset", "url", [(f"{self.url}/app/details/{p.id}", p.lastmod) for p in packages])

    def _feed(self, visit, code):
        items = "".join(
            f'<item><title>{escape(each.title)}</title><guid isPermaLink="false">{each.id}</guid>'
            f"<link>{self.url}/app/details/{each.id}</link><description>"
            + escape(f'<a href="{self.url}/content/pkg/{each.id}.zip">ZIP</a>')
            + "</description></item>"
            for each in self.packages.values()
            if each.collection == code.upper()
        )
        feed = f'<rss version="2.0"><channel><title>Built feed</title>{items}</channel></rss>'
        return Reply(f'<?xml version="1.0"?>{feed}', "application/rss+xml")


def _leaf(package, stem):
    title = package.title if len(package.title) < 60 else package.title[:57] + "..."
    leaf = {"packageid": package.id, "granuleid": None if stem == package.id else stem, "title": title}
    return leaf | ({"pdffile": f"{package.id}/pdf/{stem}.pdf"} if "pdf" in package.formats else {})


def _sitemap(root, tag, entries):
    body = "".join(f"<{tag}><loc>\n {loc} </loc><lastmod>{time}</lastmod></{tag}>" for loc, time in entries)
    return Reply(f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{body}</{root}>', "text/xml")


def _index():
    columns = "".join(
        f'<div id="{chamber}-col">'
        + "".join(
            f'<a href="/committee/{key}">{name}</a>'
            for key, (name, _) in COMMITTEES.items()
            if key.startswith(chamber)
        )
        + "</div>"
        for chamber in ("senate", "house", "joint")
    )
    return f'<!DOCTYPE html><html><body><a href="/help">Help</a>{columns}</body></html>'


PAGE = """<!DOCTYPE html><html><head><title>Built committee page</title>
<link rel="stylesheet" href="/themes/style.css"></head><body><img src="/themes/seal.png">
<p>A "No results found" message below means there are currently no applicable publications.</p>
<div id="ind-com-browse" data-committee="KEY"><div class="container"></div></div>
<script src="/app/search/tracker_config.js"></script><script src="/app/browse.js"></script></body></html>"""

# Panels share three ids, and are looked up by them: clicked naively, a panel shows an earlier one's rows.
SCRIPT = """
const root = document.getElementById('ind-com-browse');
let drawn = 0;
const plain = text => text.replace(/&/g, '&amp;').replace(/</g, '&lt;');
const branch = node => {
  const id = 100 + drawn++ % 3;
  return `<div class="panel panel-default" id="panel${id}">
    <div class="panel-heading closed" id="${id}" role="button" data-toggle="collapse"
         data-href="/browsecommittee/${node.browsePath}" data-target="#collapseOne${id}">
      <div class="panel-title"><table><tr><td><span>${node.value}</span></td></tr></table></div></div>
    <div class="panel-collapse collapse" id="collapseOne${id}"><div class="panel-body"></div></div></div>`;
};
const leaf = node => `<table class="table"><tr><td><p><b><span>${plain(node.title)}</span></b></p>
  <p><em>March 5, 2024. </em></p><div class="btn-group-horizontal">
  ${node.pdffile ? `<a class="btn btn-format" href="/content/pkg/${node.pdffile}"> PDF</a>` : ''}
  <a class="btn btn-format" href="/app/details/${node.packageid}/${node.granuleid || ''}"> Details </a>
  <a class="btn displayShare" href="javascript:;">Share</a></div></td></tr></table>`;
async function fill(element, path) {
  const answer = await fetch(`/wssearch${path}?fetchChildrenOnly=1`,
                             {headers: {'X-Requested-With': 'XMLHttpRequest'}});
  const nodes = ((await answer.json()).childNodes || []).map(node => node.nodeValue);
  element.innerHTML = nodes.map(node => node.packageid ? leaf(node) : branch(node)).join('')
    || '<div class="alert alert-info">No results found.</div>';
}
root.addEventListener('click', event => {
  const heading = event.target.closest('.panel-heading');
  fill(heading.parentElement.querySelector('.panel-body'), document.getElementById(heading.id).dataset.href);
});
const [chamber, slug] = root.dataset.committee.split('-');
fill(root.firstElementChild, `/browsecommittee/chamber/${chamber}/committee/${slug}`);
"""
