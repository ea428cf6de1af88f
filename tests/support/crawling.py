"""Small boards and indexes to serve, and a crawl that stops short of the database."""

from contextlib import closing

from sota_tracker.crawl.engine import Crawler
from sota_tracker.crawl.refresh import SourceState, crawl_sources
from sota_tracker.fetch.snapshots import Snapshots


def board(dataset="Alpha", scores=(1.5, 2.5)):
    rows = "".join(f"{dataset},Net{chr(65 + row)},WER,{s}\n" for row, s in enumerate(scores))
    return f"dataset,method,metric,value\n{rows}"


def index(*links):
    return "# Boards\n\n## All\n\n" + "".join(f"- [{link}]({link})\n" for link in links)


def feed(*links):
    items = "".join(
        f"<item><title>Paper at {link[-6:]}</title><link>{link}</link><dc:creator>First Author, "
        "Second Author</dc:creator><pubDate>Tue, 15 Sep 2026 12:00:00 GMT</pubDate></item>"
        for link in links
    )
    return f'<rss xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>{items}</channel></rss>'


def crawl(tracker, state=None):
    """The first source's `Crawl`, as on a night when nothing is stored yet."""
    workspace, settings = tracker.workspace, tracker.workspace.settings()
    states = {next(iter(settings.sources)): SourceState(resume_state=state)}
    snapshots, staging = Snapshots(workspace.snapshots), workspace.root / "staging"
    with closing(Crawler(snapshots, staging, settings.crawl, lambda *_: None)) as crawler:
        return crawl_sources(crawler, workspace, settings, states, "crawl")[0].crawl


def outcomes(done):
    """By the last part of each document's name."""
    return {visit.document.rpartition("/")[2]: visit.outcome for visit in done.visits}


def results(done):
    return sum(visit.staged.results for visit in done.visits if visit.staged)
