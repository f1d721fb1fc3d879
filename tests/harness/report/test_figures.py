"""These read the values back from the plots. Only the last tests pay for rendering."""

from itertools import combinations, product

import pytest

from crosstls.plan.names.known import known_algorithms
from crosstls.report import figures, style
from crosstls.report.figures import lead, paper
from crosstls.report.rows import load_study
from crosstls.results import Batch, CellResult
from crosstls.results.link import LinkProfile, flight_limits
from harness.report.synthetic import HOST, cell, result, write_run

SPHINCS_1, SPHINCS_3 = "sphincsshake128fsimple", "sphincsshake192fsimple"


@pytest.fixture
def draw(tmp_path):
    def sheets(*runs, baseline=None):
        folders = [write_run(tmp_path / str(index), run) for index, run in enumerate(runs)]
        return {sheet.name: sheet for sheet in figures.draw(load_study(folders), baseline)}

    with style.styled():
        yield sheets


def names(plot):
    return [label.get_text().partition(" [")[0] for label in plot.get_xticklabels()]


def heights(plot):
    return [pytest.approx(bar.get_height(), rel=1e-3) for bar in plot.patches]


def legend(sheet):
    return [text.get_text() for text in sheet.figure.legends[0].get_texts()]


def sweep(times):
    return [
        result(cell(name, delay_ms=delay), ms)
        for name, own in times.items()
        for delay, ms in zip((0, 20), own, strict=False)
    ]


def test_the_main_figure_is_laid_out_and_normalized_like_fig_7(draw):
    times = {
        SPHINCS_3: (40, 160),
        SPHINCS_1: (20, 100),
        "mayo1": (5, 80),
        "ML-DSA-44": (2, 80),
        "mayo3": (4, 80),
        "Ed448": (10, 80),
    }
    sheet = draw(sweep(times))["normalized"]
    lower, upper = sheet.figure.axes
    assert names(lower) == ["Ed448", "ML-DSA-44", "mayo1", SPHINCS_1]
    assert heights(lower) == [2, 1.25, 10, 1.25, 4, 1.25, 1, 1]
    assert names(upper) == ["mayo3", SPHINCS_3]
    assert heights(upper) == [10, 2, 1, 1]
    assert legend(sheet) == ["0 ms", "20 ms"]
    assert not sheet.warnings


@pytest.mark.parametrize("partial", [{}, {SPHINCS_1: (20,)}])
def test_a_missing_baseline_is_said_and_its_substitute_named(draw, partial):
    sheet = draw(sweep({"mayo1": (4, 80), "Ed25519": (1, 80), **partial}))["normalized"]
    assert sheet.title.endswith("relative to Ed25519")
    assert sheet.warnings == [
        f"No complete results for {SPHINCS_1}, so Ed25519 is the baseline instead."
    ]
    assert heights(sheet.figure.axes[0])[:4] == [1, 1, 0.25, 1]
    assert ("not measured" in legend(sheet)) == bool(partial)


def test_a_chosen_baseline_serves_every_category(draw):
    made = sweep({"mayo1": (4,), "mayo3": (8,), SPHINCS_3: (40,)})
    sheet = draw(made, baseline="mayo1")["normalized"]
    assert [heights(plot) for plot in sheet.figure.axes] == [[1], [0.5, 0.1]]


def test_the_baseline_is_the_plain_variant_and_not_the_fastest(draw):
    made = [result(cell("Ed25519", padding=size), ms) for size, ms in ((500, 1), (0, 2))]
    assert heights(draw(made, baseline="Ed25519")["normalized"].figure.axes[0]) == [2, 1]


def test_the_spread_leaves_out_classical_and_incomplete_algorithms(draw):
    rates = {"mayo1": 100, "mayo2": 100, "mayo3": 200, "mayo5": 400, "OV_Is": 200}
    times = {name: (1000 / rate, 80) for name, rate in rates.items()}
    sheet = draw(sweep(times | {"Ed25519": (1, 40), "OV_V": (500,)}))["spread"]
    assert [text.get_text() for text in sheet.figure.axes[0].texts] == ["61%", "0%"]


@pytest.mark.parametrize(
    ("axis", "values", "figure"),
    [
        ("mtu", (65535, 1500), "mtu"),
        ("stack", ("ours", "theirs"), "providers"),
        ("group", ("X25519", "MLKEM768"), "groups"),
        ("mutual", (False, True), "carried"),
        ("padding", (0, 2000), "padding"),
        ("loss_percent", (0, 2), "loss"),
        ("initial_window", (10, 40), "steps"),
        ("clients", (1, 8), "capacity"),
        ("response", (0, 50_000), "response"),
        ("certificates", ("bare", "webpki"), "certificates"),
        ("transport", ("tcp", "quic"), "transport"),
    ],
)
def test_an_axis_that_varies_gets_its_figure_and_no_other(draw, tmp_path, axis, values, figure):
    made = [
        result(cell("mayo1", delay_ms=20, **{axis: value}), ms)
        for value, ms in zip(values, (80, 125), strict=True)
    ]
    sheets = draw(made)
    assert sheets.keys() == {"normalized", "absolute", figure}
    assert lead.choose(load_study([tmp_path / "0"]).rows, sheets) == figure
    plotted = {
        round(float(number), 3)
        for plot in sheets[figure].figure.axes
        for line in plot.lines
        for number in line.get_xydata().flat
    }
    assert {80, 125} <= plotted or {12.5, 8} <= plotted


def test_counted_cells_get_the_figures_that_need_no_times(draw):
    batches = (Batch(handshakes=20, wall_us=10**7),)
    cells = [cell("mayo1", mtu=mtu, loss_percent=x) for mtu, x in product((1500, 9000), (0, 1))]
    sheets = draw([CellResult(cell=each, status="ok", batches=batches) for each in cells])
    assert sheets.keys() == {"normalized", "absolute", "mtu"}


def test_the_heat_map_stars_a_mix_that_beats_both_pure_chains(draw):
    times = {"mayo1": 30, "mayo2": 40, "mayo1/mayo1/mayo2": 20, "mayo2/mayo2/mayo1": 35}
    sheets = draw([result(cell(chain), ms) for chain, ms in times.items()])
    texts = {text.get_position(): text.get_text() for text in sheets["chains"].figure.axes[0].texts}
    assert texts == {(0, 0): "30.0", (1, 0): "20.0★", (0, 1): "35.0", (1, 1): "40.0"}
    ranked = [label.get_text() for label in sheets["rankings"].figure.axes[1].get_yticklabels()]
    assert ranked == [
        "mayo1 → mayo2 [weakened]  #1",
        "mayo1 [superseded]  #2",
        "mayo2 → mayo1 [weakened]  #3",
        "mayo2 [weakened]  #4",
    ]


def test_one_mixed_chain_among_pure_ones_gets_its_times_and_no_heat_map(draw):
    times = {"ECDSA-P384/ECDSA-P384/ECDSA-P256": 3, "ML-DSA-44": 2, "mayo2": 1}
    sheets = draw([result(cell(chain), ms) for chain, ms in times.items()])
    assert "chains" not in sheets
    (plot,) = sheets["times"].figure.axes
    labels = [label.get_text() for label in plot.get_yticklabels()]
    assert labels == ["mayo2 [weakened]", "ML-DSA-44", "ECDSA-P384 → ECDSA-P256"]
    assert [bar.get_width() for bar in plot.patches] == pytest.approx([1, 2, 3])


def test_one_cell_shows_where_its_time_and_bytes_go(draw):
    met = {"handshake_us": 6000, "flight_bytes": 2500, "certificate_bytes": 2000}
    made = result(cell("Ed25519", until="last-byte"), 10, negotiated=met | {"staple_bytes": 400})
    time, size, _ = draw([made])["handshake"].figure.axes
    assert [bar.get_width() for bar in time.patches] == pytest.approx([0.001, 5.999, 4])
    assert [bar.get_width() for bar in size.patches] == pytest.approx([1.6, 0.4, 0.5, 0.5])


def test_every_figure_that_ranks_shows_the_standing(draw):
    chains = ("mayo2", "Ed25519", "mayo2/mayo2/Ed25519", "Ed25519/Ed25519/mayo2")
    made = [
        result(cell(chain, certificates=kind), ms)
        for ms, (chain, kind) in enumerate(product(chains, ("bare", "webpki")), 1)
    ]
    sheets = draw(made)
    assert sheets.keys() == {"normalized", "absolute", "chains", "rankings", "certificates"}
    for sheet in sheets.values():
        ticks = (axis.get_ticklabels() for p in sheet.figure.axes for axis in (p.xaxis, p.yaxis))
        assert any("[weakened]" in label.get_text() for each in ticks for label in each), sheet.name


def test_a_caption_explains_only_the_standings_that_its_figure_marks(draw):
    made = [
        result(cell(name, delay_ms=20, initial_window=window, response=size), 80)
        for name, window, size in product(("mayo2", "Ed25519"), (10, 40), (0, 9000))
    ]
    explained = {name: "Weakened: " in " ".join(sheet.notes) for name, sheet in draw(made).items()}
    assert explained == {"normalized": True, "absolute": True, "steps": False, "response": False}


def test_figures_write_a_chain_with_one_ca_algorithm_briefly(draw):
    chains = ("mayo1/mayo1/Ed448", "Ed448/mayo1/Ed448", "mayo1/Ed448/Ed448")
    sheet = draw([result(cell(name), ms) for ms, name in enumerate(chains, 1)])["absolute"]
    assert names(sheet.figure.axes[0]) == ["mayo1 → Ed448", *chains[1:]]


def test_capacity_says_when_the_client_is_the_bottleneck(draw):
    cost = {"client_cpu_ms": 3.5}
    sheet = draw([result(cell("mayo1", clients=n), 8, cost=cost) for n in (1, 8)])["capacity"]
    assert "limit: client CPU" in legend(sheet)
    assert "client CPU" in sheet.warnings[0]


def test_capacity_has_no_panel_for_a_remote_servers_cpu(draw):
    def remote(clients):
        made = result(cell("mayo1", clients=clients), 8, size=20, site="Oslo")
        blind = [each.model_copy(update={"server_cpu_us": None}) for each in made.batches]
        return made.model_copy(update={"batches": tuple(blind)})

    assert len(draw([remote(1), remote(8)])["capacity"].figure.axes) == 2


def test_sites_merge_into_one_figure(draw):
    runs = [[result(cell("mayo1"), ms, site=site)] for site, ms in (("Paris", 4), ("Oslo", 50))]
    sheet = draw(*runs)["sites"]
    assert legend(sheet) == ["Paris", "Oslo"]
    assert heights(sheet.figure.axes[0]) == [250, 20]


def test_a_bar_is_never_divided_by_one_from_another_cpu(draw):
    other = HOST.model_copy(update={"cpu": "Other CPU"})
    made = [
        result(cell("Ed25519"), 1),
        result(cell("mayo1"), 2),
        result(cell("mayo2"), 9, host=other),
    ]
    assert heights(draw(made)["normalized"].figure.axes[0]) == [1, 0.5]


def test_a_bar_is_divided_by_the_baseline_with_the_same_reply_and_transport(draw):
    variants = [{}, {"response": 9000}, {"transport": "quic"}]
    made = [
        result(cell(name, **variant), ms * factor)
        for name, factor in (("Ed25519", 1), ("mayo1", 2))
        for variant, ms in zip(variants, (10, 40, 5), strict=True)
    ]
    sheet = draw(made)["normalized"]
    assert heights(sheet.figure.axes[0]) == [1, 1, 1, 0.5, 0.5, 0.5]
    assert legend(sheet) == ["no reply, TCP", "9,000 B reply, TCP", "no reply, QUIC"]


def test_the_cost_is_drawn_against_the_replys_size(draw):
    times = {"mayo1": (150, 210, 400), "Ed25519": (100, 200, 400)}
    made = [
        result(cell(name, response=size, until="last-byte"), ms)
        for name, own in times.items()
        for size, ms in zip((0, 15_000, 2_000_000), own, strict=True)
    ]
    _, relative = draw(made)["response"].figure.axes
    assert names(relative) == ["0 B", "15 kB", "2 MB"]
    assert list(relative.lines[0].get_ydata()) == pytest.approx([1.5, 1.05, 1])


def test_quic_has_its_amplification_limit_and_not_tcps_steps(draw):
    made = [
        result(
            cell(f"mayo{size}", delay_ms=20, transport="quic"),
            40 if size < 8 else 80,
            cost={"received": 1000 * size},
            negotiated={"hello_bytes": 2400},
        )
        for size in range(5, 11)
    ]
    sheets = draw(made)
    assert legend(sheets["steps"])[-1] == legend(sheets["transport"])[-1]
    assert legend(sheets["steps"])[-1] == "QUIC's amplification limit"
    assert not sheets["steps"].figure.axes[0].patches
    limits = sheets["transport"].figure.axes[0].collections[-1].get_segments()
    assert {x for segment in limits for x, _ in segment} == {7.2}


def test_panels_side_by_side_have_one_scale(draw):
    times = {"mayo1": 1, "mayo3": 7, SPHINCS_3: 90}
    made = [
        result(cell(name, delay_ms=delay, group=group), 4 * delay + ms)
        for (name, ms), delay, group in product(times.items(), (0, 50), ("X25519", "MLKEM768"))
    ]
    sheets = draw(made)
    for name in ("normalized", "absolute"):
        lower, upper = sheets[name].figure.axes
        assert lower.get_ylim() == upper.get_ylim()
    _, near, far = sheets["groups"].figure.axes
    assert (near.get_xlim(), near.get_xscale()) == (far.get_xlim(), far.get_xscale())


def test_ties_share_a_rank_and_colours_have_a_key(draw):
    times = {"mayo1": 30, "mayo2": 30.01, "mayo1/mayo1/mayo2": 20, "mayo2/mayo2/mayo1": 40}
    sheets = draw([result(cell(chain), ms, drift=0.01) for chain, ms in times.items()])
    sizes, speeds = (
        [label.get_text().split()[-1] for label in plot.get_yticklabels()]
        for plot in sheets["rankings"].figure.axes
    )
    assert (sizes, speeds) == (["=1"] * 4, ["#1", "=2", "=2", "#4"])
    assert len(legend(sheets["rankings"])) == 3
    assert sheets["chains"].figure.axes[-1].get_ylabel() == "ms"


def test_a_figure_says_what_the_samples_cannot_give(draw):
    made = [result(cell("mayo1", loss_percent=loss), 80) for loss in (0, 2)]
    sheet = draw(made)["loss"]
    median, p95 = sheet.figure.axes
    assert median.get_ylim() == p95.get_ylim()
    for words in ("give these: 99th percentile", "A dotted one has no end", "hollow mark"):
        assert words in " ".join(sheet.notes)


@pytest.mark.filterwarnings("error")
def test_chinese_japanese_and_korean_labels_have_their_glyphs(draw, caplog):
    runs = [[result(cell("签名"), 5, site=site)] for site in ("東京とうきょう", "서울")]
    figure = draw(*runs)["normalized"].figure
    assert all(style.render(figure, each) for each in style.FORMATS)
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.filterwarnings("error")
def test_without_their_font_such_labels_ask_for_it_once(draw, caplog, monkeypatch):
    monkeypatch.setattr(style, "_east_asian_font", list)
    figure = draw([result(cell("签名"), 5)])["normalized"].figure
    assert all(style.render(figure, each) for each in ("png", "svg"))
    assert caplog.text.count("crosstls[cjk]") == 1


def test_slow_start_doubles_its_window():
    assert flight_limits(LinkProfile(), 100_000) == [14_480, 43_440, 101_360]


def test_sixty_algorithms_stay_legible(tmp_path):
    chosen = [each.name for each in known_algorithms().values() if each.paper_label]
    made = [
        result(cell(name, delay_ms=d), 5, batches=1) for name in chosen for d in (0, 2, 20, 120)
    ]
    with style.styled():
        rows = load_study([write_run(tmp_path, made)]).rows
        figure = paper.normalized("main", rows, None).figure
        figure.draw_without_rendering()
        labels = [plot.get_xticklabels() for plot in figure.axes]
        assert sum(map(len, labels)) == len(chosen) >= 59
        for own in labels:
            boxes = [label.get_window_extent() for label in own]
            assert all(figure.bbox.contains(box.x0, box.y0) for box in boxes)
            # Slanted names clear each other when they are two line heights apart.
            line = own[0].get_fontsize() * figure.dpi / 72
            assert min(abs(a.x1 - b.x1) for a, b in combinations(boxes, 2)) > 2 * line
