"""Huffman's algorithm, in exact arithmetic.

Huffman (1952), "A method for the construction of minimum-redundancy codes", Proceedings of the IRE 40(9), 1098-1101.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from heapq import heapify, heappop, heappush, heapreplace
from typing import NamedTuple

from figurebook.core.prefix_codes import Codewords, Lengths
from figurebook.core.weights import Weights, whole_weights


class Merge(NamedTuple):
    """Two nodes joined. Symbols are nodes 0 to n − 1, and merge k makes node n + k."""

    zero: int
    one: int
    probability: float


@dataclass(frozen=True)
class HuffmanCode:
    merges: tuple[Merge, ...]
    """In the order made."""
    codewords: Codewords
    lengths: Lengths


def huffman_code(weights: Weights) -> HuffmanCode:
    """The prefix code of least expected length, made by joining the two lightest nodes until one is left.

    Impossible symbols get no codeword, and a certain symbol gets the empty word. Among equal weights, symbols are
    joined before subtrees and later symbols before earlier ones. The branch with the earliest symbol is 0.

    >>> huffman_code([0.5, 0, 0.3, 0.2]).codewords
    ('0', None, '10', '11')
    """
    whole = whole_weights(weights)
    symbols, total = len(whole), sum(whole)
    waiting = [(weight, -node, node) for node, weight in enumerate(whole) if weight]
    heapify(waiting)
    merges: list[Merge] = []
    earliest = list(range(symbols))
    while len(waiting) > 1:
        lightest, _, first_node = heappop(waiting)
        second, _, second_node = waiting[0]
        zero, one = sorted((first_node, second_node), key=earliest.__getitem__)
        earliest.append(earliest[zero])
        node = symbols + len(merges)
        heapreplace(waiting, (lightest + second, node, node))
        merges.append(Merge(zero, one, (lightest + second) / total))

    paths = {waiting[0][2]: ""}
    for node, merge in reversed(list(enumerate(merges, symbols))):
        paths[merge.zero], paths[merge.one] = paths[node] + "0", paths[node] + "1"
    words = tuple(paths.get(symbol) for symbol in range(symbols))
    return HuffmanCode(tuple(merges), words, tuple(None if word is None else len(word) for word in words))


def huffman_lengths_are_unique(weights: Weights) -> bool:
    """Whether every optimal prefix code gives each symbol the same length.

    >>> huffman_lengths_are_unique([2, 1, 1]), huffman_lengths_are_unique([1, 1, 1])
    (True, False)
    """
    whole = [weight for weight in whole_weights(weights) if weight]
    # Nudge the weights by amounts that only break ties, and that give each list of lengths a cost of its own. Nudging
    # up and nudging down then move the least cost by opposite amounts only if they pick the same list.
    base = len(whole) + 1
    scale: int = base ** len(whole)

    def least_cost(sign: int) -> int:
        return huffman_cost({weight * scale + sign * base**place: 1 for place, weight in enumerate(whole)})

    return (least_cost(1) + least_cost(-1)) % scale == 0


def huffman_cost(multiplicities: Mapping[int, int]) -> int:
    """Σ weight·length of a Huffman code, given how many symbols have each positive whole weight.

    Equal weights are paired off all at once, so the work grows with the number of distinct weights.

    >>> huffman_cost({1: 2**40}) // 2**40
    40
    """
    counts = dict(multiplicities)
    waiting = sorted(counts)
    cost = odd_one_out = 0

    def join(weight: int, times: int) -> int:
        if weight in counts:
            counts[weight] += times
        else:
            counts[weight] = times
            heappush(waiting, weight)
        return weight * times

    while waiting:
        weight = heappop(waiting)
        count = counts.pop(weight)
        if odd_one_out:
            cost += join(odd_one_out + weight, 1)
            count -= 1
        if count > 1:
            cost += join(2 * weight, count // 2)
        odd_one_out = weight if count % 2 else 0
    return cost
