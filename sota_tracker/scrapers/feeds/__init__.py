"""Scrapers for feeds that have a structure of their own, each recognised from its content."""

from collections.abc import Callable

from sota_tracker.records import Document, Reading
from sota_tracker.scrapers.feeds.codabench import scrape_codabench
from sota_tracker.scrapers.feeds.eval_results import scrape_eval_results
from sota_tracker.scrapers.feeds.evalai import scrape_evalai
from sota_tracker.scrapers.feeds.evalplus import scrape_evalplus
from sota_tracker.scrapers.feeds.every_eval_ever import scrape_every_eval_ever
from sota_tracker.scrapers.feeds.gift_eval import scrape_gift_eval
from sota_tracker.scrapers.feeds.helm import scrape_helm
from sota_tracker.scrapers.feeds.hub_api import scrape_hub_api
from sota_tracker.scrapers.feeds.lm_eval import scrape_lm_eval
from sota_tracker.scrapers.feeds.lmarena import scrape_lmarena
from sota_tracker.scrapers.feeds.mmmu import scrape_mmmu
from sota_tracker.scrapers.feeds.model_index import scrape_model_index
from sota_tracker.scrapers.feeds.mteb import scrape_mteb
from sota_tracker.scrapers.feeds.mteb_parquet import scrape_mteb_parquet
from sota_tracker.scrapers.feeds.openmmlab import scrape_openmmlab
from sota_tracker.scrapers.feeds.per_item import scrape_per_item
from sota_tracker.scrapers.feeds.pwc_api import scrape_pwc_api
from sota_tracker.scrapers.feeds.pwc_archive import scrape_pwc_archive
from sota_tracker.scrapers.feeds.robustbench import scrape_robustbench
from sota_tracker.scrapers.feeds.run_logs import scrape_run_log
from sota_tracker.scrapers.feeds.script_data import scrape_script_data
from sota_tracker.scrapers.feeds.swe_bench import scrape_swe_bench
from sota_tracker.scrapers.feeds.tau_bench import scrape_tau_bench

# The archive comes first, so that no other scraper parses it whole to see whether it is its own.
FEED_SCRAPERS: dict[str, Callable[[Document], Reading | None]] = {
    "pwc-archive": scrape_pwc_archive,
    "mteb-parquet": scrape_mteb_parquet,
    "run-log": scrape_run_log,
    "pwc-api": scrape_pwc_api,
    "every-eval-ever": scrape_every_eval_ever,
    "hf-model-index": scrape_model_index,
    "hf-eval-results": scrape_eval_results,
    "hf-api": scrape_hub_api,
    "swe-bench": scrape_swe_bench,
    "mteb": scrape_mteb,
    "lm-eval": scrape_lm_eval,
    "helm": scrape_helm,
    "lmarena": scrape_lmarena,
    "robustbench": scrape_robustbench,
    "evalplus": scrape_evalplus,
    "codabench": scrape_codabench,
    "evalai": scrape_evalai,
    "openmmlab": scrape_openmmlab,
    "mmmu": scrape_mmmu,
    "tau-bench": scrape_tau_bench,
    "script-data": scrape_script_data,
    "per-item": scrape_per_item,
}
STREAMING_SCRAPERS = ("pwc-archive", "mteb-parquet", "run-log")
# These take a whole archive, since they combine several of its files. They must be pinned.
ARCHIVE_SCRAPERS: dict[str, Callable[[Document], Reading | None]] = {"gift-eval": scrape_gift_eval}
