"""The sentence and the readouts of code-lengths."""

import math
from typing import NamedTuple

from figurebook.figures.code_lengths.result import PER_BIT, Result, Totals
from figurebook.figures.digits import added, number
from figurebook.figures.scene import Readout


def _digits(length: float) -> int:
    return 3 + (length >= 0.9995) + (length >= 9.9995)


def amount(length: float) -> str:
    """Three decimals for the usual lengths."""
    return number(length, _digits(length))


class _Bill(NamedTuple):
    """Entropy + KL = cross-entropy, written so that the digits add up."""

    entropy: str
    kl: str
    cross_entropy: str
    is_exact: bool


def _bill(totals: Totals) -> _Bill:
    shown = added(totals.entropy, totals.kl, total=totals.cross_entropy, digits=_digits(totals.cross_entropy))
    texts = [*shown.terms, shown.total]
    if shown.sign != "=" or totals.kl in (0, math.inf):
        texts = list(map(amount, (totals.entropy, totals.kl, totals.cross_entropy)))
    elif "×" not in str(shown):
        places = max(3, *(len(text.partition(".")[2]) for text in texts))
        texts = [text if text == "0" else f"{float(text.replace(',', '')):,.{places}f}" for text in texts]
    return _Bill(texts[0], texts[1], texts[2], shown.sign == "=")


def _with_a_right_model(result: Result) -> str:
    totals, weights, blocks = result.totals, result.source_weights, result.blocks
    if all(weight.bit_count() <= 1 for weight in (*weights, sum(weights))):
        return "The model is right and every ideal length is a whole number of bits, so Huffman wastes nothing."
    spent = amount(totals.huffman_length)
    if spent == amount(totals.entropy):
        return "The model is right, and whole bits make Huffman spend only a trace more."
    cost, size = min(zip(blocks.block_huffman_bits_per_symbol, blocks.block_sizes, strict=True))
    best = PER_BIT[totals.units] * cost
    helps = best < totals.huffman_length and amount(best) != spent
    in_blocks = f"; blocks of {size} bring that to {amount(best)}" if helps else ""
    return f"The model is right, but whole bits make Huffman spend {spent}{in_blocks}."


def takeaway(result: Result) -> str:
    totals, bill = result.totals, _bill(result.totals)
    floor = f"The source needs at least {bill.entropy} {totals.units} a symbol."
    if totals.cross_entropy == math.inf:
        pairs = zip(result.symbols, result.source_weights, result.blended_weights, strict=True)
        missed = next(symbol for symbol, p, q in pairs if p and not q)
        return f"{floor} The model rules out “{missed}”, which does occur, so the cross-entropy is infinite."
    if result.source_weights != result.blended_weights:
        return (
            f"{floor} The model adds a KL of {bill.kl}, for a cross-entropy of {'' if bill.is_exact else 'about '}"
            f"{bill.cross_entropy}; its Huffman code spends {amount(totals.model_huffman_length)}."
        )
    if sum(map(bool, result.source_weights)) == 1:
        return f"Only one symbol can occur and the model knows it, so there is nothing to send: 0 {totals.units}."
    return f"{floor} {_with_a_right_model(result)}"


def readouts(result: Result) -> list[Readout]:
    totals, units, bill = result.totals, result.totals.units, _bill(result.totals)

    def as_billed(length: float) -> str:
        return {totals.entropy: bill.entropy, totals.cross_entropy: bill.cross_entropy}.get(length) or amount(length)

    parts = f"{'' if bill.is_exact else '≈ '}entropy + KL {bill.kl}"
    return [
        Readout("Entropy", totals.entropy, as_billed, "truth", note=f"{units} a symbol", answer=False),
        Readout("Huffman for p", totals.huffman_length, amount, "accent", note=f"{units} a symbol"),
        Readout("Cross-entropy", totals.cross_entropy, as_billed, "model", note=parts),
        Readout("Huffman for q", totals.model_huffman_length, amount, "model", note=f"{units}, used on p"),
    ]
