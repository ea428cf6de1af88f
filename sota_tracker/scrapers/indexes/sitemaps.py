"""XML sitemaps and sitemap indexes."""

from xml.etree import ElementTree

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Document, Reading
from sota_tracker.scrapers.indexes.common import build_listing, find_xml_root


def scrape_sitemap(document: Document) -> Reading | None:
    if find_xml_root(document) not in ("urlset", "sitemapindex"):
        return None
    try:
        if "<!ENTITY" in document.text:
            raise ElementTree.ParseError("it declares entities")
        root = ElementTree.fromstring(document.text.lstrip())
    except ElementTree.ParseError as error:
        raise UnreadableError(
            f"{document.url} is not a valid sitemap: {error}. Add the boards' own addresses."
        ) from None
    return build_listing(document, (place.text or "" for place in root.iterfind("*/{*}loc")))
