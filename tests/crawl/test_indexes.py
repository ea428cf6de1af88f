import gzip
import json

import pytest

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Document
from sota_tracker.scrapers.dispatch import scrape
from sota_tracker.scrapers.indexes.llms import scrape_llms_txt
from sota_tracker.scrapers.indexes.syndication import build_arxiv_feed_url

SITE = "https://boards.test"
API = "https://export.arxiv.org/api/query?search_query=cat:cs.CL&max_results=1"
TREES = "https://api.github.com/repos/lab/bench/git/trees"


def read(url, text, **fields):
    content = text.encode() if isinstance(text, str) else text
    return scrape(Document(url, content, **fields))


def urls(reading):
    return [link.url for link in reading.links]


def atom(entries, total=1, start=0):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
    <feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">
      <title>Query</title><opensearch:totalResults>{total}</opensearch:totalResults>
      <opensearch:startIndex>{start}</opensearch:startIndex>{entries}</feed>"""


ENTRY = """<entry><id>http://arxiv.org/abs/2601.00001v2</id><title>Small &amp;
    Quick</title><published>2026-01-02T10:00:00Z</published><updated>2026-03-01T10:00:00Z</updated>
    <author><name>First Author</name></author><author><name>Second Author</name></author>
    <link href="http://arxiv.org/abs/2601.00001v2" rel="alternate" type="text/html"/>
    <link href="http://arxiv.org/pdf/2601.00001v2" rel="related" type="application/pdf"/></entry>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_llms_txt_lists_the_first_link_of_each_item(encoding):
    text = (
        "# Boards\r\n> See [about](about.md)\r\n## Speech\r\nSome words.\r\n"
        "- [A](<a (v2).md>): from [a paper](paper.md)\r\n* [B](/b.md#top)\r\n- plain\r\n"
        "- [Logo](logo.png)\r\n- [Again](/b.md)\r\n\r\n[Next page](llms-2.txt)\r\n"
    )
    reading = read(f"{SITE}/r/llms.txt", text.encode(encoding))
    assert [(link.url, link.kind) for link in reading.links] == [
        (f"{SITE}/r/a%20(v2).md", "item"),
        (f"{SITE}/b.md", "item"),
        (f"{SITE}/r/llms-2.txt", "page"),
    ]


def test_a_markdown_list_of_links_is_an_index_but_a_board_with_links_is_not():
    links = "# Speech\n\n- [A](a.md)\n- [B](b.md)\n- [C](c.md)\n"
    assert len(read(f"{SITE}/task/speech.md", links).links) == 3
    board = links + "\n| Model | WER |\n|---|---|\n| A | 1.2 |\n"
    assert scrape_llms_txt(Document(f"{SITE}/board.md", board.encode())) is None


def test_an_error_page_served_as_llms_txt_lists_nothing():
    reading = read(f"{SITE}/llms.txt", "<html><ul><li><a href='/help'>Help</a></ul></html>")
    assert list(reading.claims) == reading.links == []


def test_sitemaps_list_pages_and_other_sitemaps_also_when_gzipped():
    pages = f"""\n<?xml version="1.0"?><!-- made nightly -->
      <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:i="urn:images">
      <url><loc> {SITE}/a?x=1&amp;y=2 </loc><i:image><i:loc>{SITE}/a.img</i:loc></i:image></url>
      </urlset>"""
    reading = read(f"{SITE}/sitemap.xml.gz", gzip.compress(pages.encode()))
    assert urls(reading) == [f"{SITE}/a?x=1&y=2"]
    index = f"<sitemapindex><sitemap><loc>{SITE}/more.xml</loc></sitemap></sitemapindex>"
    assert urls(read(f"{SITE}/sitemap.xml", index)) == [f"{SITE}/more.xml"]


@pytest.mark.parametrize(
    "text", ["<urlset><url><loc>a", '<!DOCTYPE u [<!ENTITY a "b">]><urlset>&a;</urlset>']
)
def test_a_broken_sitemap_or_one_with_entities_is_refused(text):
    with pytest.raises(UnreadableError, match="not a valid sitemap"):
        read(f"{SITE}/sitemap.xml", text)


def test_an_arxiv_entry_leads_to_the_html_paper_with_what_a_citation_needs():
    [link] = read(API, atom(ENTRY)).links
    assert (link.url, link.kind) == ("https://arxiv.org/html/2601.00001v2", "paper")
    assert link.context == {
        "paper_title": "Small & Quick",
        "paper_authors": "First Author; Second Author",
        "paper_date": "2026-01-02",
        "paper_url": "https://arxiv.org/abs/2601.00001v2",
    }


@pytest.mark.parametrize(
    ("entries", "total", "start", "following"),
    [(ENTRY, 3, 1, "2"), (ENTRY, 3, 2, None), ("", 3, 1, None), (ENTRY, 9999, 299, None)],
)
def test_an_arxiv_query_is_paged_to_its_end_or_to_the_window(entries, total, start, following):
    reading = read(API, atom(entries, total, start))
    pages = [link.url for link in reading.links if link.kind == "page"]
    assert pages == ([f"{API}&start={following}"] if following else [])


def test_arxiv_s_error_entry_is_an_error_and_not_a_paper():
    entry = "<entry><id>http://arxiv.org/api/errors#x</id><summary>bad id</summary></entry>"
    with pytest.raises(UnreadableError, match="bad id"):
        read(API, atom(entry))


def test_a_daily_feed_splits_authors_and_gives_a_revision_no_date():
    item = """<item><title>T</title><link>https://arxiv.org/abs/2601.0000{0}</link>
      <guid isPermaLink="false">oai:arXiv.org:2601.0000{0}v{0}</guid>
      <pubDate>Tue, 15 Sep 2026 00:00:00 -0400</pubDate>
      <arxiv:announce_type>{1}</arxiv:announce_type>
      <dc:creator>A. One (Lab, City), B. Two and C. Three</dc:creator></item>"""
    feed = f"""<rss version="2.0" xmlns:arxiv="http://arxiv.org/schemas/atom"
      xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
      {item.format(1, "new")}{item.format(2, "replace")}<item><title>No link</title></item>
      </channel></rss>"""
    reading = read("https://rss.arxiv.org/rss/cs.CL", feed)
    new, revised = (link.context for link in reading.links)
    assert new["paper_authors"] == "A. One (Lab, City); B. Two; C. Three"
    assert (new["paper_date"], revised.get("paper_date")) == ("2026-09-15", None)
    assert revised["paper_version"] == "v2"
    assert reading.skips == {"feed entry without a link": 1}


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("arxiv:cs.CL+cs.CV", "https://rss.arxiv.org/rss/cs.CL+cs.CV"),
        ("https://arxiv.org/list/eess.AS/recent", "https://rss.arxiv.org/rss/eess.AS"),
        ("arXiv:cat:cs.CL AND ti:asr", "search_query=cat:cs.CL+AND+ti:asr&sortBy=submittedDate"),
        ("arxiv:speech recognition", "search_query=all:%22speech+recognition%22&"),
        ("arxiv:2601.00001", None),
    ],
)
def test_arxiv_shorthands_name_a_feed(typed, url):
    found = build_arxiv_feed_url(typed)
    assert url in found if url else found is None


def test_a_truncated_github_tree_is_listed_again_folder_by_folder():
    def tree(*entries, truncated=False):
        listed = [{"path": path, "type": kind, "sha": "5ab"} for path, kind in entries]
        return json.dumps({"sha": "0", "tree": listed, "truncated": truncated})

    [top] = read(f"{TREES}/main?recursive=1", tree(("a.csv", "blob"), truncated=True)).links
    assert top.url == f"{TREES}/main"
    level = tree(("a.csv", "blob"), ("run.py", "blob"), ("runs", "tree"))
    file, folder = read(top.url, level, context=top.context).links
    assert file.url == "https://raw.githubusercontent.com/lab/bench/main/a.csv"
    assert folder.url == f"{TREES}/5ab?recursive=1"
    below = read(folder.url, tree(("x", "tree"), ("x/b c.json", "blob")), context=folder.context)
    assert urls(below) == ["https://raw.githubusercontent.com/lab/bench/main/runs/x/b%20c.json"]
