import gzip
import io
import tarfile
import zipfile

import pytest
from support.saved import read_saved, triples

from sota_tracker.errors import UnreadableError
from sota_tracker.scrapers.formats import archives

CSV = b"Model,F1\nKestrel,81.5\nHeron,79.5\n"
EXPECTED = {("Kestrel", "F1", 81.5), ("Heron", "F1", 79.5)}


def zipped(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(saved := io.BytesIO()), mode="w:gz", compresslevel=6) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return saved.getvalue()


def gzipped(files):
    return gzip.compress(b"".join(files.values()), 6)


@pytest.mark.parametrize("pack", [zipped, tarred, gzipped])
def test_packed_table_reads_as_the_table_does(pack):
    assert triples(read_saved("download", pack({"r.csv": CSV}))) == EXPECTED


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_bad_member_is_counted_and_the_rest_are_located_by_name(pack):
    files = {"a.json": b"{broken", "._b.csv": CSV, "logo.png": b"\x89PNG", "runs/b #1.csv": CSV}
    reading = read_saved("all", pack(files))
    assert [claim.locator for claim in reading.claims] == [
        "runs/b #1.csv: table 1, row 2, column 2",
        "runs/b #1.csv: table 1, row 3, column 2",
    ]
    assert [reason[:35] for reason in reading.skips] == ["file without results: a.json is not"]


def test_member_that_holds_no_results_is_counted():
    reading = read_saved("all.zip", zipped({"a.csv": b"", "b.csv": CSV}))
    assert reading.skips == {"file without results": 1}


def test_member_takes_the_pins_for_its_file_name():
    content = zipped({"x/owl_scores.csv": CSV, "x/lark_scores.csv.gz": gzip.compress(CSV)})
    reading = read_saved("all.zip", content, files={"*_scores.csv": {"dataset": "Bench {1}"}})
    assert {claim.measure.dataset for claim in reading.claims} == {"Bench owl", "Bench lark"}


@pytest.mark.parametrize("pack", [zipped, tarred, gzipped])
def test_cut_download_is_refused_rather_than_read_in_part(pack):
    content = pack(
        {"a.csv": CSV, "b.csv": b"Model,F1\n" + b"".join(b"m%d,1.5\n" % n for n in range(900))}
    )
    with pytest.raises(UnreadableError, match="cannot be unpacked"):
        read_saved("cut", content[: len(content) * 2 // 3])


@pytest.mark.parametrize("pack", [zipped, tarred, gzipped])
def test_archive_that_expands_too_far_is_refused(pack, monkeypatch):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED_BYTES", 100_000)
    with pytest.raises(UnreadableError, match="expands past the limit"):
        read_saved("big", pack({"a.csv": bytes(2_000_000)}))


def test_archives_within_an_archive_share_its_allowance(monkeypatch):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED_BYTES", 1_000_000)
    inner = gzip.compress(bytes(600_000))
    with pytest.raises(UnreadableError, match="expands past the limit"):
        read_saved("big.zip", zipped({"a.csv.gz": inner, "b.csv.gz": inner}))


def test_archives_nest_three_deep_and_no_deeper():
    content = zipped({"r.csv": CSV})
    for _ in range(2):
        content = zipped({"inner.zip": content})
    assert triples(read_saved("a.zip", content)) == EXPECTED
    with pytest.raises(UnreadableError, match="nests archives"):
        read_saved("a.zip", zipped({"inner.zip": content}))
