"""Documents that list other documents."""

from collections.abc import Callable

from sota_tracker.records import Document, Reading
from sota_tracker.scrapers.indexes.github import scrape_github_tree
from sota_tracker.scrapers.indexes.hub import scrape_hub_tree
from sota_tracker.scrapers.indexes.llms import scrape_llms_txt
from sota_tracker.scrapers.indexes.sitemaps import scrape_sitemap
from sota_tracker.scrapers.indexes.syndication import scrape_feed

INDEX_SCRAPERS: dict[str, Callable[[Document], Reading | None]] = {
    "llms-txt": scrape_llms_txt,
    "sitemap": scrape_sitemap,
    "rss-atom": scrape_feed,
    "github-tree": scrape_github_tree,
    "hf-tree": scrape_hub_tree,
}
