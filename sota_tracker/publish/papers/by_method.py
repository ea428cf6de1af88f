"""Methods side by side, on the boards that they share."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from sota_tracker.publish.papers.table import Cell, Comparison, Heading, Line
from sota_tracker.publish.papers.verdict import SignificanceTester
from sota_tracker.publish.phrases import Row, find_differing_keys, format_protocol, score_text


def build_method_table(
    names: list[str],
    boards: list[Row],
    entries: Sequence[Sequence[Row]],
    tester: SignificanceTester,
) -> Comparison:
    """`entries` holds a list for each method, best first within a board."""
    by_board: dict[str, list[list[Row]]] = defaultdict(lambda: [[] for _ in names])
    for column, of_method in enumerate(entries):
        for entry in of_method:
            by_board[entry["board_id"]][column].append(entry)
    table = Comparison(
        caption=f"{' and '.join(names)} on the boards that they share. "
        "Where the protocol is the same, the best result is in bold.",
        corner="Board",
        columns=[Heading(name) for name in names],
        lines=[],
        boards=boards,
    )
    tally: Counter[str] = Counter()
    for board in boards:
        for competitors in _iter_pairings(by_board[board["board_id"]]):
            line, outcome = _build_line(board, [each[0] for each in competitors], names, tester)
            table.lines.append(line)
            tally[outcome] += 1
            table.findings.extend(
                _describe_conflict(board, each) for each in competitors if len(each) > 1
            )
    counts = "; ".join(f"{outcome}: {count}" for outcome, count in tally.most_common())
    table.findings.insert(0, f"Comparisons: {counts}.")
    return table


def _iter_pairings(of_methods: list[list[Row]]) -> Iterator[list[list[Row]]]:
    """Each method's entries under each protocol that all have, or else under its best."""
    groups = [dict.fromkeys(entry["group_id"] for entry in entries) for entries in of_methods]
    shared = [group for group in groups[0] if all(group in others for others in groups)]
    for chosen in [[group] * len(groups) for group in shared] or [[next(iter(g)) for g in groups]]:
        yield [
            [entry for entry in entries if entry["group_id"] == group]
            for entries, group in zip(of_methods, chosen, strict=True)
        ]


def _build_line(
    board: Row, competitors: list[Row], names: list[str], tester: SignificanceTester
) -> tuple[Line, str]:
    keys = find_differing_keys(competitor["protocol"] for competitor in competitors)
    comparable = not keys and all(competitor["rank"] for competitor in competitors)
    best = min(competitor["rank"] for competitor in competitors) if comparable else None
    cells = [
        Cell.of_result(competitor, comparable and competitor["rank"] == best)
        for competitor in competitors
    ]
    line = Line(Heading.of_board(board["title"], board), [*cells])
    if keys:
        each = (
            f"{name} ({format_protocol(competitor['protocol'], keys)})"
            for name, competitor in zip(names, competitors, strict=True)
        )
        line.note = f"protocols differ: {', '.join(each)}"
        return line, "not like for like"
    if competitors[0]["protocol"] or board["groups"] > 1:
        line.note = f"same protocol ({format_protocol(competitors[0]['protocol'])})"
    if not comparable:
        return line, "direction unknown"
    first, second, *_ = sorted(competitors, key=lambda competitor: competitor["rank"])
    if first["rank"] == second["rank"]:
        return line, "equal"
    if tester.indistinguishable(first["score"], first["standard_error"], second):
        line.note = "; ".join(filter(None, (line.note, "the lead is within noise")))
        return line, "within noise"
    return line, f"{names[competitors.index(first)]} ahead"


def _describe_conflict(board: Row, entries: list[Row]) -> str:
    scores = ", ".join(f"{score_text(entry)} ({entry['source']})" for entry in entries[:5])
    return (
        f"{entries[0]['method']} has {len(entries)} results on {board['title']} under one "
        f"protocol, and the first is shown: {scores}."
    )
