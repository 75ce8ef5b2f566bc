"""An imitation of govinfo's USREPORTS collection, in the shape of its real MODS records."""

from html import escape

from tests.sites.server import Reply, redirect

_GOVINFO = "https://www.govinfo.gov"


def granule(volume, page, name, pdf, decided=None, position=1):
    """A case; or, if `page` is a word such as BackMatter, what that names. `decided` may be only a year."""
    id_ = f"USREPORTS-{volume}-{page}" + (f"-{position}" if position > 1 else "")
    is_case = not str(page).endswith("Matter")
    facts = f"<granuleClass>{'CASE' if is_case else page.upper()}</granuleClass><accessId>{id_}</accessId>"
    if is_case:
        name = f"{name}, {volume} U.S. {page} (1900)"
        facts += f"<pagePosition>{position}</pagePosition><usCitation>{volume} U.S. {page}</usCitation>"
    if decided and len(decided) == 4:
        facts += f'<decisionDate notSpecified="day-month">{decided}-01-01</decisionDate>'
    elif decided:
        facts += f"<decisionDate>{decided}</decisionDate>"
    path = f"/content/pkg/USREPORTS-{volume}/pdf/{id_}.pdf"
    item = (
        f'<relatedItem type="constituent"><titleInfo><title>{escape(name)}</title></titleInfo>'
        f'<extension>{facts}</extension><location><url displayLabel="PDF rendition">{_GOVINFO}{path}</url>'
        "</location></relatedItem>"
    )
    return item, path, pdf


def serve_reports(site, volumes):
    """`volumes` has each one's granules; or None, for one that the sitemap names and the site lacks."""
    name = "USREPORTS_2031_sitemap.xml"
    addresses = "".join(f"<url><loc>{_GOVINFO}/app/details/USREPORTS-{each}</loc></url>" for each in volumes)
    site[f"/sitemap/{name}"] = Reply(f"<urlset>{addresses}</urlset>", "text/xml")
    site["/sitemap/USREPORTS_sitemap_index.xml"] = Reply(
        f"<sitemapindex><sitemap><loc>{_GOVINFO}/sitemap/{name}</loc></sitemap></sitemapindex>", "text/xml"
    )
    site["/error"] = Reply("<html><body>Page not found</body></html>")
    for volume, granules in volumes.items():
        items = "".join(item for item, _, _ in granules or ())
        mods = Reply(f'<mods xmlns="http://www.loc.gov/mods/v3">{items}</mods>', "text/xml")
        site[f"/metadata/pkg/USREPORTS-{volume}/mods.xml"] = mods if granules else redirect("/error")
        for _, path, pdf in granules or ():
            site[path] = Reply(pdf, "application/pdf", validators=True)
