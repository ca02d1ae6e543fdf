"""Count the ways that a group of dice can make each total, and estimate what that will cost.

Each list of ways starts at the lowest total. Costs are microseconds, fitted to CPython 3.11.
"""

from math import comb


def ways_to_sum(count: int, sides: int) -> list[int]:
    # These are the coefficients of ((1 - x^sides) / (1 - x))^count. Differentiating it gives each
    # one from three earlier ones, which is far quicker than adding a die at a time.
    span = count * (sides - 1)
    ways = [0] * sides + [1]
    for above_lowest in range(1, span + 1):
        ways.append(
            (
                (above_lowest - 1 + count) * ways[-1]
                + (above_lowest - sides * (count + 1)) * ways[-sides]
                + (span + sides + 1 - above_lowest) * ways[-sides - 1]
            )
            // above_lowest
        )
    return ways[sides:]


def cost_to_sum(count: int, sides: int) -> float:
    return count * sides * (0.4 + bits_in_ways(count, sides) / 1_800)


def ways_to_keep(count: int, sides: int, kept: range) -> list[int]:
    """Only the dice at the `kept` ranks count, the highest being rank 0."""
    # A whole list of ways is packed into one integer, so that a shift raises every total at once.
    slot = bits_in_ways(count, sides) // 8 + 1
    kept_before = [len(kept[: max(rank - kept.start, 0)]) for rank in range(count + 1)]
    by_dice_placed = [1] + [0] * count
    for face in reversed(range(sides)):
        for placed in reversed(range(count)):
            before = by_dice_placed[placed]
            for after in range(placed + 1, count + 1):
                points = face * (kept_before[after] - kept_before[placed])
                choices = comb(count - placed, after - placed)
                by_dice_placed[after] += before * choices << 8 * slot * points
    packed = by_dice_placed[count].to_bytes(slot * (len(kept) * (sides - 1) + 1), "little")
    return [int.from_bytes(packed[at : at + slot], "little") for at in range(0, len(packed), slot)]


def cost_to_keep(count: int, sides: int, kept: range) -> float:
    packed_bits = len(kept) * sides * (bits_in_ways(count, sides) + 8)
    return sides * count * (count + 1) / 2 * (0.5 + count / 150 + packed_bits / 9_000)


def bits_in_ways(count: int, sides: int) -> int:
    """Enough bits to hold the number of ways that the dice can fall."""
    return count * (sides - 1).bit_length() + 1
