import math
from itertools import pairwise

import numpy as np
import pytest

from figurebook.figures.code_lengths import FIGURE
from figurebook.figures.code_lengths.inputs import MOST_SYMBOLS, OTHER
from figurebook.figures.inputs import InputError, declared
from figurebook.figures.marks import Handle, Label

PRESETS = {preset.name: preset.values for preset in FIGURE.presets}
MANY_LETTERS = "".join(chr(0x4E00 + index) * (index + 1) for index in range(60))


def compute(preset=None, **values):
    return FIGURE.compute(FIGURE.inputs(**{**PRESETS.get(preset, {}), **values}))


def draw(preset=None, **values):
    inputs = FIGURE.inputs(**{**PRESETS.get(preset, {}), **values})
    return FIGURE.draw(inputs, FIGURE.compute(inputs))


def panel(scene, name):
    return next(panel for panel in scene.panels if panel.name == name)


def mark(chart, name):
    return next(mark for mark in chart.marks if getattr(mark, "name", "").startswith(name))


def area(rectangles):
    x, y = (np.append(values, np.nan).reshape(-1, 5)[:, :4] for values in (rectangles.x, rectangles.y))
    return np.sum(np.ptp(x, axis=1) * np.ptp(y, axis=1))


def test_the_default_keeps_four_numbers_apart():
    values = [readout.value for readout in draw().readouts]
    assert all(b - a > 0.02 for a, b in pairwise(values))


def test_powers_of_two_waste_nothing():
    totals = compute("powers-of-two").totals
    assert totals.entropy == totals.huffman_length == 1.75
    assert "wastes nothing" in draw("powers-of-two").takeaway
    assert "wastes nothing" not in draw(weights=(1, 1.000000000001), blend=1).takeaway


def test_a_backwards_model_costs_exactly_the_kl():
    totals = compute("backwards").totals
    assert totals.model_huffman_length - totals.huffman_length == totals.kl == 0.875


def test_a_wrong_model_can_have_the_best_code():
    totals = compute("same-code").totals
    assert totals.model_huffman_length == totals.huffman_length < totals.cross_entropy - 0.5


def test_ruling_out_is_infinite_until_the_model_allows_a_little():
    totals = compute("ruled-out").totals
    assert totals.cross_entropy == totals.model_huffman_length == math.inf
    assert "rules out “c”" in draw("ruled-out").takeaway
    assert compute("ruled-out", blend=0.01).totals.cross_entropy < 2


def test_blocks_close_the_gap_for_a_biased_coin():
    result = compute("biased-coin")
    costs = result.blocks.block_huffman_bits_per_symbol
    assert costs[0] == 1 > 2 * result.totals.entropy
    assert costs[-1] - result.totals.entropy < 0.002


def test_english_letters():
    result = compute("english")
    assert "".join(result.symbols) == "abcdefghijklmnopqrstuvwxyz␣"
    assert round(result.totals.kl, 2) == 0.65
    assert result.totals.huffman_length - result.totals.entropy < 0.04


def test_italian_is_a_poor_model_of_english():
    assert 1 < compute("wrong-language").totals.kl < 2
    bare = compute("wrong-language", pseudocount=0)
    assert bare.model.model_huffman_codewords[bare.symbols.index("w")] is None
    assert bare.totals.kl == math.inf


def test_blending_lowers_the_kl_smoothly_and_the_real_length_in_jumps():
    totals = [compute(blend=step / 20).totals for step in range(21)]
    assert all(a.kl > b.kl for a, b in pairwise(totals))
    assert all(a.model_huffman_length >= b.model_huffman_length for a, b in pairwise(totals))
    assert len({each.model_huffman_length for each in totals}) < 10
    assert (totals[-1].kl, totals[-1].model_huffman_length) == (0, totals[-1].huffman_length)


@pytest.mark.parametrize("preset", [None, "english", "wrong-language"])
@pytest.mark.parametrize("units", ["bits", "nats"])
def test_areas_are_the_mean_lengths(preset, units):
    result, per_bit = compute(preset), {"bits": 1, "nats": math.log(2)}[units]
    for lengths, name, bits in [
        ("model-ideal", "Cross-entropy", result.model.cross_entropy_bits),
        ("model-huffman", "Huffman for q", result.model.model_huffman_expected_length),
        ("huffman", "Huffman for p", result.source.huffman_expected_length),
        ("shannon", "Shannon for p", result.source.shannon_expected_length),
    ]:
        scene = draw(preset, units=units, lengths=lengths)
        chart = panel(scene, "area")
        steps = mark(chart, name)
        assert np.trapezoid(steps.y, steps.x) == pytest.approx(per_bit * bits)
        assert area(mark(chart, "Entropy")) == pytest.approx(per_bit * result.source.entropy_bits)
        assert scene.readouts[0].value == pytest.approx(per_bit * result.source.entropy_bits)
        assert max(steps.y) <= chart.y.high


def test_the_kraft_boxes_fill_the_kraft_sum():
    chart = panel(draw("english"), "kraft")
    filled = area(mark(chart, "Shannon for p")) / area(mark(chart, "Huffman for p"))
    assert filled == pytest.approx(compute("english").source.shannon_kraft_sum)


@pytest.mark.parametrize("weights", [(0.45, 0.25, 0.15, 0.1, 0.05), (90, 4, 3, 2, 1)])
def test_a_dragged_bar_ends_under_the_pointer(weights):
    stops = np.array(declared(FIGURE.inputs)["weights"].stops)
    (track,) = mark(panel(draw(weights=weights), "distributions"), "Source weight of b").moves
    for pointer in (0, 0.13, 0.35, 0.55):
        weight = stops[np.abs(stops - np.interp(pointer, track.y, track.values)).argmin()]
        moved = compute(weights=(weights[0], float(weight), *weights[2:]))
        assert moved.source.probabilities[track.index] == pytest.approx(pointer, abs=0.012)


def test_the_merge_slider_reaches_every_merge_of_the_largest_tree():
    stops = declared(FIGURE.inputs)["merge_progress"].stops
    trees = [panel(draw(text=MANY_LETTERS, merge_progress=stop), "tree") for stop in stops]
    assert {len(mark(tree, "Not yet joined").x) for tree in trees} == set(range(1, MOST_SYMBOLS + 1))


def test_the_tree_spells_the_codewords_from_their_last_bit():
    def words(progress):
        labels = [each for each in panel(draw(merge_progress=progress), "tree").marks if isinstance(each, Label)]
        return sorted(label.text for label in labels if label.mono and label.strong and label.text)

    assert words(0.25) == ["0", "1"]
    assert words(1) == sorted(compute().source.huffman_codewords)
    assert panel(draw(merge_progress=0.25), "tree").note == "Merge 1 of 4: 0.1 + 0.05 = 0.15"


@pytest.mark.parametrize(
    ("values", "model", "notice"),
    [
        ({"weights": (2, 1, 1), "model_weights": (1, 1, 2, 9)}, (0.25, 0.25, 0.5), "3 of its 4"),
        ({"weights": (2, 1, 1), "model_weights": (3, 1)}, (0.6, 0.2, 0.2), "repeats its last"),
        ({"weights": (2, 1), "model_weights": (0, 0, 1)}, (0.5, 0.5), "uniform"),
        ({"text": "xxy"}, (0.5, 0.5), "uniform"),
        ({"text": "zxy", "model_weights": (2, 1)}, (0.5, 0.25, 0.25), "repeats its last"),
        ({"text": "?!", "weights": (2, 1), "model_weights": (3, 1)}, (0.75, 0.25), "source text has no letters"),
    ],
)
def test_inputs_that_disagree_are_reconciled_in_view(values, model, notice):
    assert compute(**values).model.model_probabilities == model
    assert notice in panel(draw(**values), "distributions").note


def test_a_model_text_extends_the_alphabet():
    values = {"weights": (3, 1), "model_text": "Azz", "pseudocount": 1}
    result, scene = compute(**values), draw(**values)
    assert result.symbols == ("a", "b", "z")
    assert result.source.probabilities == (0.75, 0.25, 0)
    assert result.model.model_probabilities == (2 / 6, 1 / 6, 3 / 6)
    assert sum(isinstance(each, Handle) for each in panel(scene, "distributions").marks) == 2
    assert list(scene.unused) == ["model_weights"]


def test_the_rarest_letters_are_pooled_in_view():
    result = compute(text=MANY_LETTERS)
    assert (len(result.symbols), result.symbols[-1]) == (MOST_SYMBOLS, OTHER)
    assert result.source.probabilities[-1] == sum(range(1, 26)) / len(MANY_LETTERS)
    assert "25 rarest" in panel(draw(text=MANY_LETTERS), "distributions").note


def test_long_blocks_are_cut_to_the_alphabets_limit_in_view():
    assert compute("english", block_sizes=(9, 1)).blocks.block_sizes == (1, 2)
    assert "n ≤ 2" in panel(draw("english"), "blocks").x.label


@pytest.mark.parametrize(("name", "text", "cause"), [("weights", "0,0", "not all 0"), ("block_sizes", "1.5", "whole")])
def test_meaningless_lists_are_refused(name, text, cause):
    with pytest.raises(InputError, match=cause):
        declared(FIGURE.inputs)[name].read(text)


@pytest.mark.parametrize(
    "values",
    [
        {"weights": (1e6, 5e-324, 0), "model_weights": (5e-324, 1e6, 1), "tree": "model"},
        {"weights": (1,), "merge_progress": 0},
        {"weights": (1,) * 32, "model_text": MANY_LETTERS, "pseudocount": 0.05, "blend": 0.37, "units": "nats"},
        {"text": MANY_LETTERS, "model_text": "hello"},
    ],
)
def test_the_script_prints_the_numbers_shown(values, capsys):
    exec(FIGURE.python(FIGURE.inputs(**values)), {})
    printed = dict(line.rsplit(" ", 1) for line in capsys.readouterr().out.splitlines())
    for readout in draw(**values).readouts:
        assert float(printed[readout.label]) == readout.value


def test_each_table_of_codes_has_its_own_means_and_words():
    inputs = FIGURE.inputs(weights=(4, 2, 1, 1), model_weights=(1, 1, 2, 4))
    panels = {panel.name: panel for panel in FIGURE.draw(inputs, FIGURE.compute(inputs)).panels}
    for name, mean, lengths in (("codes", "1.750", "1233"), ("model-codes", "2.625", "3321")):
        means, kraft_sums, *symbols = panels[name].rows
        assert {cell.text for cell in means[2:]} == {mean}
        assert {cell.text for cell in kraft_sums[2:]} == {"1"}
        assert "".join(row[-1].text[-2] for row in symbols) == lengths
