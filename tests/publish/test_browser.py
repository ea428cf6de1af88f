"""The site in headless Chromium, from file:// and from a sub-path on loopback.

Scripts load data asynchronously, so every check on their output is a retrying `expect`.
"""

import csv
import json
import re
import shutil

import pytest
from support.sites import HOSTILE_NAMES, find_page, serve_site
from support.stores import claim, store

from sota_tracker.publish.escaping import to_one_line
from sota_tracker.tracker import Tracker

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect

TIMEOUT_MILLISECONDS = 60_000  # reached only by a failing test, even on a busy machine
OFFLINE_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH; on Debian, `apt-get install chromium`")
    expect.set_options(timeout=TIMEOUT_MILLISECONDS)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE_ARGUMENTS)


@pytest.fixture(scope="module")
def shared_tab(browser):
    tab = browser.new_page()
    tab.set_default_timeout(TIMEOUT_MILLISECONDS)
    return tab


@pytest.fixture
def tab(shared_tab):
    """Fails the test on a script error, or on a request that leaves the machine."""
    errors = []

    def check_request(request):
        if not request.url.startswith(("file://", "blob:", "http://127.0.0.1:")):
            errors.append(request.url)

    listeners = {"pageerror": lambda error: errors.append(error), "request": check_request}
    for event, listener in listeners.items():
        shared_tab.on(event, listener)
    shared_tab.set_viewport_size({"width": 1200, "height": 800})
    yield shared_tab
    for event, listener in listeners.items():
        shared_tab.remove_listener(event, listener)
    assert errors == []


def open_page(tab, site, pattern):
    tab.goto(find_page(site, pattern).as_uri())


def expect_names(tab, *names):
    """The table's rows have exactly these names. A name may be followed by a tag or a source."""
    patterns = [re.compile("^" + re.escape(name).replace("/", r"\/")) for name in names]
    expect(tab.locator("#results tbody th")).to_have_text(patterns)


def expect_status(tab, text):
    expect(tab.locator(".filters [role=status]")).to_have_text(text)


def search_site(tab, text):
    tab.get_by_role("search").get_by_role("searchbox").fill(text)
    return tab.locator(".matches a")


def download_rows(tab, label):
    with tab.expect_download() as download:
        tab.get_by_text(label).click()
    return list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))


def test_search_leads_to_a_board_by_keyboard_under_a_sub_path(tab, site, showcase, tmp_path):
    shutil.copytree(site, tmp_path / "sub/path")
    (tmp_path / "index.html").touch()
    with serve_site(showcase, tmp_path) as url:
        tab.goto(url + "sub/path/")
        tab.keyboard.press("/")
        tab.keyboard.type("wer TALK")
        expect(tab.locator(".matches a")).to_have_text([re.compile("^Talk: WER")])
        tab.keyboard.press("ArrowDown")
        tab.keyboard.press("Enter")
        expect(tab.locator("h1")).to_have_text("Talk: WER")
        assert download_rows(tab, "Full CSV")[0][:3] == ["rank", "method", "score"]


def test_search_puts_the_meant_benchmark_first_and_reaches_every_match(tab, survey):
    open_page(tab, survey / "site", "index.html")
    for text, path in {
        "MMLU accuracy": "sota/mmlu-test-accuracy",
        "COCO object detection": "dataset/coco",
        "massive multitask": "dataset/mmlu",
        "HalluSegBench CMS Factual": "sota/hallusegbench-referring-cms-factual",
        "object detection": "task/object-detection",
        "birch mmlu": r"dataset/mmlu.*q=birch",
        "coco map": r"dataset/coco[^?]*$",
        "alder-l mmlu": r"dataset/mmlu.*q=alder\+l",
        "coco otter": r"dataset/coco[^?]*$",
        "MMLU": "dataset/mmlu",
    }.items():
        expect(search_site(tab, text).first).to_have_attribute("href", re.compile(path))
    for _ in range(2):
        tab.get_by_role("button", name="More matches").click()
    expect(tab.locator(".matches a")).to_have_count(132 + 144)


def test_search_leads_to_the_row_of_a_method_that_has_no_page(tab, site):
    open_page(tab, site, "index.html")
    search_site(tab, "model 101").first.click()
    expect_names(tab, "Model 101")


def test_search_of_50000_benchmarks_puts_the_whole_name_first(tab, site, tmp_path):
    shutil.copytree(site / "assets", tmp_path / "assets")
    shutil.copy(site / "index.html", tmp_path)
    numbers = range(50_000, 0, -1)
    index = {
        "benchmarks": [[f"Bench-{n}", "", [], f"dataset/{n}", 1] for n in numbers],
        "boards": [[index, "", "F1", "sota/x", "", ""] for index in range(len(numbers))],
        "methods": [],
        "others": [],
    }
    (tmp_path / "assets/search-index.js").write_text(f"sotaSearchIndex = {json.dumps(index)}")
    tab.goto((tmp_path / "index.html").as_uri())
    expect(search_site(tab, "bench 42").first).to_have_attribute("href", re.compile("/42.html"))


def test_table_sorts_by_number_and_filters_by_group_and_provenance(tab, site):
    open_page(tab, site, "sota/talk.html")
    tab.get_by_role("button", name="Size").click()
    expect_names(tab, "Old", "Mid", "Worse", "New", "Human")
    tab.get_by_role("button", name="Size").press("Enter")
    expect_names(tab, "New", "Worse", "Mid", "Old", "Human")
    tab.get_by_label("Filter by protocol group").select_option("B")
    expect(tab.locator("#results tbody tr")).to_have_text([re.compile("^1Mid")])
    tab.get_by_label("Filter by protocol group").select_option("")
    tab.get_by_label("Filter by provenance").select_option("self reported")
    expect(tab.locator("#results tbody tr")).to_have_text([re.compile("^4Worse")])


def test_filters_span_all_pages_survive_back_and_decide_the_download(tab, site):
    open_page(tab, site, "sota/long.html")
    tab.get_by_label("Filter by method").fill("shop")  # every row's submitter
    expect_status(tab, "0 of 230")
    tab.get_by_label("Filter by method").fill("model 10")
    for _ in range(2):
        tab.get_by_role("button", name="Accuracy").click()
    names = [f"Model {number}" for number in (10, *range(100, 111), 210)]
    expect_names(tab, *names)
    tab.get_by_role("link", name="Papers").click()
    expect(tab.locator("h1")).to_have_text("Papers")
    tab.go_back()
    expect_names(tab, *names)
    expect(tab.get_by_label("Filter by method")).to_have_value("model 10")
    header, *rows = download_rows(tab, "Download CSV")
    assert header == ["Rank", "Method", "Accuracy ↑", "Cell"]
    assert [row[1] for row in rows] == names


def test_details_give_a_results_whole_locator_and_source(tab, site):
    open_page(tab, site, "sota/long.html")
    tab.get_by_role("button", name="Show more").click()
    tab.get_by_label("Details of Model 10", exact=True).click()
    expect(tab.locator("dialog")).to_contain_text("table 1, row 10, column 2")
    expect(tab.locator("dialog a")).to_have_attribute("href", "https://alpha.example/")


def test_benchmark_filters_by_size_and_openness_and_links_each_score_to_its_board(tab, survey):
    open_page(tab, survey / "site", "dataset/mmlu.html")
    tab.get_by_label("Filter by weights").select_option("closed")
    expect_names(tab, "Zenith", "Apex")
    tab.get_by_label("Filter by weights").select_option("open")
    tab.get_by_label("Filter by size").select_option("10B")
    expect(tab.locator("#results a.score")).to_have_text(["70", "60"])
    tab.locator("#results a.score").last.click()
    expect(tab.locator("h1")).to_have_text("MMLU (test): Accuracy")
    expect_names(tab, "Cedar-3B")


def test_sorting_a_list_covers_all_its_pages(tab, survey):
    open_page(tab, survey / "site", "datasets.html")
    for _ in range(2):
        tab.get_by_role("button", name="Benchmark").click()
    tab.get_by_label("Filter by benchmark").fill("a9")
    expect(tab.locator("#results tbody th").first).to_contain_text("A99 MMLU")


def test_new_leader_shows_in_filters_and_search_after_a_render(tab, tmp_path):
    cells = [claim(f"M{n}", n / 2, config={"shots": f"{n % 2}"}) for n in range(10, 130)]
    store(tmp_path, {"lab": cells})
    Tracker(tmp_path).render()
    file = find_page(tmp_path / "site", "sota/example.html")
    old_url = re.search(r'data-rows="(.+?)"', file.read_text())[1]
    with serve_site(tmp_path) as url:
        tab.goto(f"{url}sota/{file.name}?group=A")
        expect_status(tab, "60 of 120")
        expect(search_site(tab, "M129")).to_have_count(1)
        store(tmp_path, {"lab": [*cells, claim("Newcomer", 99, config={"shots": "9"})]})
        Tracker(tmp_path).render()
        tab.goto(f"{url}sota/{file.name}?group=A")
        expect_names(tab, "Newcomer")
        expect(search_site(tab, "newcomer")).to_have_count(1)
    assert old_url not in file.read_text()


def test_charts_follow_a_lower_is_better_metric_downwards(tab, site):
    open_page(tab, site, "sota/talk.html")
    for chart in ("day", "parameters"):
        front = tab.locator(f".chart.{chart} circle.front")
        assert [text.split(":")[0] for text in front.all_text_contents()] == ["Old", "Mid", "New"]
        heights = [marker.bounding_box()["y"] for marker in front.all()]
        assert heights == sorted(heights)
    expect(tab.locator(".intervals .span")).to_have_count(2)


def test_results_and_their_sources_are_readable_without_javascript(browser, site):
    tab = browser.new_page(java_script_enabled=False)
    open_page(tab, site, "sota/quiz-accuracy.html")
    expect(tab.locator("#results tbody tr")).to_have_count(3)
    tab.locator("#results details").last.click()
    source = tab.locator("details[open]").get_by_role("link", name="beta")
    expect(source).to_have_attribute("href", "https://beta.example/")
    tab.close()


def test_hostile_names_stay_text_in_tables_charts_search_and_downloads(tab, site):
    open_page(tab, site, "sota/hostile-two.html")
    names = [to_one_line(name) for name in HOSTILE_NAMES]
    assert [row[1].removeprefix("'") for row in download_rows(tab, "Download CSV")[1:]] == names
    assert download_rows(tab, "Download CSV")[-1][1] == "'=HYPERLINK(1)"
    assert HOSTILE_NAMES[2] in tab.locator(".chart.day").text_content()
    expect(search_site(tab, "onerror").first).to_contain_text(HOSTILE_NAMES[1])
    assert tab.evaluate("window.hacked") is None
    assert tab.locator("img, a[href^=javascript]").count() == 0


def test_no_page_is_wider_than_a_phone(tab, site):
    tab.set_viewport_size({"width": 360, "height": 700})
    for name in ("index", "sota/hostile-two", "sota/items", "dataset/talk", "method/old"):
        open_page(tab, site, f"{name}.html")
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, name


def test_phone_shows_the_direction_warning_and_the_source_on_the_first_screen(tab, survey):
    tab.set_viewport_size({"width": 390, "height": 750})
    for name in ("sota/hallusegbench-referring-cms-factual", "dataset/hallusegbench"):
        open_page(tab, survey / "site", f"{name}.html")
        warning = tab.locator(".callout").first
        expect(warning).to_be_in_viewport(ratio=1)
        expect(warning.get_by_role("link")).to_have_attribute("href", re.compile("^https://"))
        expect(tab.locator('.verdict a[href="https://lab.example/"]')).to_be_in_viewport(ratio=1)


def test_phone_shows_a_methods_sources_without_horizontal_scroll(tab, survey):
    tab.set_viewport_size({"width": 390, "height": 750})
    open_page(tab, survey / "site", "method/birch.html")
    expect(tab.locator("#results tbody td:last-child").first).to_be_in_viewport(ratio=1)


def test_dark_scheme_is_followed_and_controls_are_named(tab, site):
    open_page(tab, site, "sota/talk.html")
    tab.emulate_media(color_scheme="dark")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(16, 21, 20)")
    tab.emulate_media(color_scheme="light")
    for role in ("searchbox", "combobox", "button", "img", "link"):
        assert tab.get_by_role(role).count() > 0
        assert tab.get_by_role(role, name=re.compile("^$")).count() == 0, role
