"""The charts of code-lengths, apart from its tree."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from figurebook.core.arrays import Floats
from figurebook.core.block_codes import BlockCoding
from figurebook.core.weights import probabilities
from figurebook.figures.code_lengths.inputs import Inputs
from figurebook.figures.code_lengths.result import PER_BIT, Result, amount
from figurebook.figures.digits import number, probability, short
from figurebook.figures.marks import Area, Dots, Handle, Label, Line, Mark, Role, Shape, Side, Track
from figurebook.figures.scene import Axis, Chart, blank
from figurebook.figures.shapes import band, horizontal, rectangles, segments, vertical

FEW = 8
"""Up to this many symbols, each has room for its numbers."""


def _heights(lengths: Sequence[float | None]) -> Floats:
    return np.array([math.inf if length is None else length for length in lengths], dtype=float)


def _top(value: float, steps: Sequence[float]) -> float:
    """Axes move in big steps, so that they seldom move during a drag."""
    return next((step for step in steps if value <= step), steps[-1])


def _symbol_axis(symbols: Sequence[str]) -> Axis:
    return Axis("", -0.6, len(symbols) - 0.4, ticks=dict(enumerate(symbols)), grid=False)


def bars_chart(inputs: Inputs, result: Result) -> Chart:
    alphabet, symbols = result.alphabet, result.symbols
    p, q, given = result.source.probabilities, result.model.model_probabilities, probabilities(alphabet.model)
    few = len(symbols) <= FEW
    top = 1 if few else _top(max(*p, *given), (0.25, 0.5, 1))
    x = np.arange(len(symbols))

    def tips(letter: str, shares: Sequence[float]) -> list[str]:
        return [f"{letter}({symbol}) = {probability(share)}" for symbol, share in zip(symbols, shares, strict=True)]

    marks: list[Mark] = [
        Area("Source p", *rectangles(x - 0.4, x, 0, p), "truth", opacity=0.75, tips=tips("p", p), keyed=True),
        Area(
            "Model q",
            *rectangles(x, x + 0.4, 0, q),
            "model",
            opacity=0.4,
            outline="model",
            hatched=True,
            tips=tips("q", q),
            keyed=True,
        ),
        *_handles("weights", symbols[: alphabet.source_handles], alphabet.source, top),
        *_handles("model_weights", symbols[: alphabet.model_handles], alphabet.model, top),
    ]
    if inputs.blend:
        marks.append(Line("q as given", *segments(x + 0.2, q, x + 0.2, given), "model", weight="thin", dash="dotted"))
    likeliest = p.index(max(p))
    return Chart(
        "distributions",
        "A source and a model of it",
        _symbol_axis(symbols),
        Axis("Probability", 0, 1.04 * top),
        marks,
        f"Bars for {len(symbols)} symbols. The source's likeliest is {symbols[likeliest]}, at "
        f"{probability(p[likeliest])}; the model gives it {probability(q[likeliest])}.",
        note=" ".join(result.notices) or ("Drag the bars." if alphabet.source_handles else "Counted from the text."),
    )


@lru_cache(maxsize=64)
def _handles(name: str, symbols: tuple[str, ...], weights: tuple[float, ...], top: float) -> tuple[Handle, ...]:
    """A bar of height h needs the weight rest·h/(1 − h), where rest is the sum of the other weights."""
    role: Role = "truth" if name == "weights" else "model"
    whose, offset = ("Source", -0.2) if name == "weights" else ("Model", 0.2)
    few = len(weights) <= FEW
    heights = np.linspace(0, 0.96 * top, 12)
    if top == 1:
        heights = np.array([0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.58, 0.66, 0.73, 0.8, 0.85, 0.9, 0.93, 0.96, 0.98, 0.99])
    odds, shares = heights / (1 - heights), probabilities(weights)
    return tuple(
        Handle(
            f"{whose} weight of {symbol}",
            index + offset,
            shares[index],
            (Track(name, rest * odds, y=heights, index=index),),
            role,
            small=not few,
        )
        for index, symbol in enumerate(symbols)
        # A bar that holds all the probability can fall only when another rises.
        if (rest := sum(weights[:index]) + sum(weights[index + 1 :]))
    )


def area_chart(inputs: Inputs, result: Result) -> Chart:
    source, model, per_bit = result.source, result.model, PER_BIT[inputs.units]
    codes: dict[str, tuple[str, Sequence[float | None], float]] = {
        "model-ideal": ("Cross-entropy", model.model_ideal_lengths, model.cross_entropy_bits),
        "model-huffman": ("Huffman for q", model.model_huffman_lengths, model.model_huffman_expected_length),
        "huffman": ("Huffman for p", source.huffman_lengths, source.huffman_expected_length),
        "shannon": ("Shannon for p", source.shannon_lengths, source.shannon_expected_length),
    }
    name, lengths, total = codes[inputs.lengths]
    role: Role = "model" if inputs.lengths.startswith("model") else "accent"
    possible = np.flatnonzero(result.source_weights)
    symbols = [result.symbols[index] for index in possible]
    width, ideal, used = (_heights(row)[possible] for row in (source.probabilities, source.ideal_lengths, lengths))
    wide = width > 0.002
    tallest = max(ideal[wide].max(), used[wide & np.isfinite(used)].max(initial=0))
    top = per_bit * _top(tallest, (5, 8, 12, 24) if len(result.symbols) <= FEW else (12, 24))
    ideal, used = per_bit * ideal, per_bit * used
    right = np.cumsum(width)
    left, middle, over = right - width, right - width / 2, used > ideal

    tips = [
        f"{symbol}: probability {probability(share)}, ideal length {number(best)}"
        for symbol, share, best in zip(symbols, width.tolist(), ideal.tolist(), strict=True)
    ]
    marks: list[Mark] = [
        Area(
            f"Entropy {amount(result.totals.entropy)}",
            *rectangles(left, right, 0, ideal),
            "truth",
            opacity=0.45,
            outline="paper",
            tips=tips,
            keyed=True,
        ),
        Area(
            "Loss",
            *rectangles(left[over], right[over], ideal[over], used[over]),
            role,
            hatched=True,
            tips=[f"{tips[index]}, but given {number(used[index])}" for index in np.flatnonzero(over)],
            keyed=True,
            answer=True,
        ),
        Line(
            f"{name} {amount(per_bit * total)}",
            np.column_stack([left, right]).ravel(),
            used.repeat(2),
            role,
            keyed=True,
            answer=True,
        ),
    ]
    beyond = np.maximum(ideal, used)
    for index in sorted(np.flatnonzero(beyond > top), key=lambda index: -width[index])[:1]:
        text = f"“{symbols[index]}” rises to {number(beyond[index])}"
        side: Side = "below-left" if middle[index] > 0.5 else "below-right"
        edge = left[index] if middle[index] > 0.5 else right[index]
        marks.append(Label(text, edge, top, side=side, size="small", strong=True, answer=True))
    ticks = {float(middle[index]): symbols[index] for index in np.flatnonzero(width >= 0.025)}
    return Chart(
        "area",
        "Probability × length = area",
        Axis("Each symbol is as wide as its probability p", 0, 1, ticks=ticks, grid=False),
        Axis(f"Length ({inputs.units})", 0, top),
        marks,
        f"Rectangles of width p and height −log p cover {amount(result.totals.entropy)} {inputs.units}, the entropy. "
        f"The area under the stepped line ({name}) is {amount(per_bit * total)} {inputs.units}.",
    )


def totals_chart(result: Result) -> Chart:
    totals = result.totals
    floor = totals.entropy
    rows: tuple[tuple[str, float, Role], ...] = (
        ("Entropy H", floor, "truth"),
        ("Huffman for p", totals.huffman_length, "accent"),
        ("Cross-entropy = H + KL", totals.cross_entropy, "model"),
        ("Huffman for q, used on p", totals.model_huffman_length, "model"),
    )
    longest = max(value for _, value, _ in rows if value < math.inf) / PER_BIT[totals.units]
    top = PER_BIT[totals.units] * _top(longest, (3.5, 5.5, 11, 22) if len(result.symbols) <= FEW else (6, 11, 22))
    y = -np.arange(4.0)
    marks: list[Mark] = [Area("Entropy", *rectangles(0, floor, y - 0.34, y), "truth", opacity=0.45)]
    for level, (name, value, role) in zip(y.tolist(), rows, strict=True):
        if value > top:
            marks.append(Dots("", 0.97 * top, level - 0.17, role, size=16, shape="right", answer=True))
        if value > floor:
            excess = rectangles(floor, value if value <= top else 0.95 * top, level - 0.34, level)
            marks.append(Area(name, *excess, role, outline=role, hatched=True, answer=True))
        marks.append(Label(name, 0, level + 0.26, side="right", size="small"))
        marks.append(Label(amount(value), min(value, top), level - 0.17, side="right", strong=True, answer=level < 0))
    return Chart(
        "totals",
        "Four numbers",
        Axis(f"{totals.units.capitalize()} a symbol", 0, 1.22 * top, grid=False),
        blank(-3.45, 0.55),
        marks,
        "; ".join(f"{name}: {amount(value)} {totals.units}" for name, value, _ in rows) + ".",
    )


@lru_cache(maxsize=64)
def blocks_chart(blocks: BlockCoding, entropy_bits: float, largest: int, units: str) -> Chart:
    per_bit, sizes = PER_BIT[units], blocks.block_sizes
    n = np.geomspace(1, largest, 30)
    marks: list[Mark] = [
        Area("", *band(n, 0, per_bit / n), "muted", opacity=0.1),
        Line("Upper bound", n, per_bit / n, "muted", weight="thin", dash="dotted"),
        Line("Entropy", *horizontal(0), "truth"),
    ]
    codes: tuple[tuple[str, Sequence[float], Role, Shape], ...] = (
        ("Shannon", blocks.block_shannon_bits_per_symbol, "muted", "square"),
        ("Huffman", blocks.block_huffman_bits_per_symbol, "accent", "circle"),
    )
    for name, costs, role, shape in codes:
        gaps = per_bit * (np.array(costs) - entropy_bits)
        tips = [
            f"{name}, blocks of {size}: {number(per_bit * cost, 5)} {units} a symbol"
            for size, cost in zip(sizes, costs, strict=True)
        ]
        marks.append(Line("", sizes, gaps, role, weight="thin", dash="solid" if name == "Huffman" else "dashed"))
        marks.append(Dots(name, sizes, gaps, role, size=7, shape=shape, tips=tips, keyed=True))
    bound_at = 1 + (largest - 1) / 4
    marks.append(Label("1/n bits", bound_at, per_bit / bound_at, "muted", "above-right", size="small"))
    margin = 0.05 * (largest - 1)
    return Chart(
        "blocks",
        "Coding in blocks",
        Axis(
            f"Block size, n ≤ {largest}",
            1 - margin,
            largest + margin,
            ticks=range(1, largest + 1) if largest <= 8 else (1, *range(2, largest + 1, 2)),
            grid=False,
        ),
        Axis(f"{units.capitalize()} above entropy", -0.05 * per_bit, 1.05 * per_bit),
        marks,
        f"In blocks of {sizes[-1]}, Huffman's code costs {amount(per_bit * blocks.block_huffman_bits_per_symbol[-1])} "
        f"{units} a symbol. The entropy is {amount(per_bit * entropy_bits)}.",
    )


def lengths_chart(result: Result) -> Chart:
    source, units = result.source, result.totals.units
    possible = np.flatnonzero(result.source_weights)
    ideal, shannon, huffman = (
        PER_BIT[units] * _heights(row)[possible]
        for row in (source.ideal_lengths, source.shannon_lengths, source.huffman_lengths)
    )
    top = PER_BIT[units] * _top(max(shannon.max(), huffman.max()) / PER_BIT[units], (5, 8, 12, 16, 24, 36))
    size = 9 if len(result.symbols) <= FEW else 6
    return Chart(
        "lengths",
        "Whole bits against the ideal",
        _symbol_axis(result.symbols),
        Axis(f"Length ({units})", -0.04 * top, 1.06 * top),
        [
            Line("Ideal", *segments(possible - 0.4, ideal, possible + 0.4, ideal), "truth", weight="bold", keyed=True),
            Dots("Shannon", possible, shannon, "ink", size=size + 5, shape="square", hollow=True, keyed=True),
            Dots("Huffman", possible, huffman, "accent", size=size, keyed=True),
        ],
        "Shannon's code rounds each ideal length up. Huffman's is shorter than the ideal for "
        f"{np.sum(huffman < ideal)} of {len(possible)} symbols, and longer for {np.sum(huffman > ideal)}.",
    )


def kraft_chart(result: Result) -> Chart:
    source, model = result.source, result.model
    codes: tuple[tuple[str, Sequence[str | None], float, Role], ...] = (
        ("Shannon for p", source.shannon_codewords, source.shannon_kraft_sum, "muted"),
        ("Huffman for p", source.huffman_codewords, source.huffman_kraft_sum, "accent"),
        ("Huffman for q", model.model_huffman_codewords, model.model_huffman_kraft_sum, "model"),
    )
    marks: list[Mark] = [Line("The whole budget", *vertical(1), "ink", weight="hair", dash="dashed")]
    for row, (name, words, spent, role) in enumerate(codes):
        coded = [(symbol, word) for symbol, word in zip(result.symbols, words, strict=True) if word is not None]
        width = np.array([0.5 ** len(word) for _, word in coded])
        left = np.array([int("0" + word, 2) / 2 ** len(word) for _, word in coded])
        tips = [f"{symbol}: {word or 'the empty word'}" for symbol, word in coded]
        boxes = rectangles(left, left + width, -row - 0.55, -row)
        marks.append(Area(name, *boxes, role, opacity=0.3, outline=role, tips=tips))
        marks.append(Label(f"{name}: Kraft sum {short(spent, 5)}", 0, -row + 0.17, side="right"))
        for index in np.flatnonzero(width >= 1 / 32):
            symbol, word = coded[index]
            text = f"{symbol}\n{word}" if 0 < len(word) <= 3 and len(coded) <= FEW else symbol
            marks.append(Label(text, left[index] + width[index] / 2, -row - 0.275, size="small", mono=True))
    return Chart(
        "kraft",
        "The Kraft budget",
        Axis("Share of all bit strings", 0, 1.01, ticks={0: "0", 0.25: "¼", 0.5: "½", 0.75: "¾", 1: "1"}, grid=False),
        blank(-2.7, 0.38),
        marks,
        "; ".join(f"{name} spends {short(spent, 5)} of the budget" for name, _, spent, _ in codes) + ".",
        note="A word of k bits uses up every string that starts with it.",
    )
