"""Where results come from, and how hard to crawl for them."""

from datetime import date

from pydantic import Field

from sota_tracker.records.definition import Definition, StrictModel

DEFAULT_MEGABYTES = 64


class Expectations(StrictModel):
    """What a healthy source provides."""

    boards: list[str] = []  # "dataset", "dataset / split" or "dataset / split / metric"; * is any
    min_results: int = Field(default=0, ge=0)
    update_days: int | None = Field(default=None, gt=0, le=36_500)  # frozen after this many
    frozen_since: date | None = None  # when its publisher stopped updating it


class Source(Definition):
    """A source in `sota.toml` or in the catalog."""

    location: str | None = None  # a URL, or a file or folder (relative to the workspace)
    catalog: str | None = None  # the catalog entry that fills in whatever is not set here
    title: str | None = None
    credit: str | None = None
    licence: str | None = None
    publish: bool | None = None  # on a site with a base_url; default: unless local or authenticated
    more_locations: list[str] = []  # for a source published as several files
    hosts: list[str] = []  # other sites that its links may lead to
    page_budget: int | None = Field(
        default=None, gt=0
    )  # documents requested a run; the next run resumes
    max_megabytes: int | None = Field(default=None, gt=0)  # per document
    expect: Expectations = Expectations()


class HostRules(StrictModel):
    """What one service asks of its clients."""

    delay: float | None = Field(default=None, ge=0, allow_inf_nan=False)  # seconds between requests
    longest_wait: float = Field(default=120, ge=0, le=86_400)  # for a rate limit, before giving up
    token_variables: list[str] = []  # the first that is set is sent as a bearer token
    address_variable: str | None = None  # names a mirror, to which these rules also apply
    robots_exempt: list[str] = []  # path prefixes that the service's terms open to programs
    accept: str = "*/*"  # the Accept header
    links_to: list[str] = []  # other hosts that are part of the same service
    stop_on: list[int] = []  # statuses after which the service wants no further request
    throttle_on: list[int] = []  # statuses that the service uses like 429
    backoff: float = Field(default=1, ge=0, le=86_400)  # first pause after a bare 429; it doubles


class CrawlSettings(StrictModel):
    delay: float | None = Field(
        default=None, ge=0, allow_inf_nan=False
    )  # between requests to a host
    timeout: float = Field(default=30, gt=0, le=86_400)  # seconds for one whole response
    time_budget: str | None = None  # such as "45m": no request starts later in a run
    browser: str | bool = True  # Chromium's path; true searches PATH; false never renders
    browser_sandbox: bool = True
    hosts: dict[str, HostRules] = {}  # "host" or "host:port"; keys set here replace bundled ones
