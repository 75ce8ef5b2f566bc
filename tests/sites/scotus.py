"""An imitation of the Supreme Court's site. Today's listing is made from clients' descriptions of it."""

from tests.sites.server import Reply

LISTING = "/opinions/USReports.aspx"
OLD_LISTING = "/opinions/boundvolumes.aspx"
ROBOTS = "User-agent: *\nDisallow: /images/\nDisallow: /rss/\nDisallow: /cdn/\n"


def serve_volumes(site, files):
    """List and serve each PDF: by its volume's number, or by its link as the listing has it."""
    links = {f"boundvolumes/{key}bv.pdf" if isinstance(key, int) else key: pdf for key, pdf in files.items()}
    items = "".join(f"<li><a href='{link}'>Volume&nbsp;&nbsp;(2030 Term - 9K)</a></li>" for link in links)
    site["/robots.txt"] = Reply(ROBOTS, "text/plain")
    site[LISTING] = Reply(
        "<html><body><a href='/publicinfo/reportersguide.pdf'>Guide</a><div id='pagemaindiv'>"
        f"<a href='datesofdecisions.pdf'>Dates of decisions</a><ul>{items}</ul></div></body></html>"
    )
    for link, pdf in links.items():
        site[link if link.startswith("/") else f"/opinions/{link}"] = _pdf(pdf)


def serve_opinions(site, kind, term, rows):
    """A Term's list. A row is a date, a docket, a name and a link."""
    cells = (
        f"<tr><td>{day}</td><td>{docket}</td><td><a href='{link}'>{name}</a></td><td>N</td></tr>"
        for day, docket, name, link in rows
    )
    site["/robots.txt"] = Reply(ROBOTS, "text/plain")
    paths = {"slip": f"slipopinion/{term % 100:02}", "orders": f"relatingtoorders/{term % 100:02}"}
    site[f"/opinions/{paths.get(kind, 'in-chambers.aspx')}"] = Reply(
        f"<html><body><span id='ctl00_lblListTitle'>Term Year: {term}</span><table>"
        f"<tr><th>Date</th><th>Docket</th><th>Name</th><th>J.</th></tr>{''.join(cells)}</table></body></html>"
    )


def serve_saved_site(site, data):
    """The listing as it was saved in 2016, with its links to the Court, and the two real volumes."""
    site["/robots.txt"] = Reply(ROBOTS, "text/plain")
    site[OLD_LISTING] = Reply((data / "scotus/listings/boundvolumes-2016.html").read_bytes())
    for file in (data / "scotus/volumes").glob("*.pdf"):
        site[f"/opinions/boundvolumes/{file.name}"] = _pdf(file.read_bytes())


def _pdf(body):
    return body if isinstance(body, Reply) else Reply(body, "application/pdf", validators=True)
