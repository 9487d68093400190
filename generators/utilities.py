"""Gives generated events a utility: a price for each item times a quantity for each event."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Pricing:
    """An event's utility is its item's log-normal price times a uniform quantity.

    Args:
        price_mu: The mean of the logarithm of a price.
        price_sigma: Its standard deviation.
        max_price: Prices are rounded, and clipped to between 1 and this.
        max_quantity: Quantities are whole numbers from 1 to this.

    Example:
        >>> from tus.generators.quest import generate
        >>> from tus.generators.utilities import Pricing
        >>> db = generate(C=8, T=2.5, S=6, I=2.5, D=200, N=100, pricing=Pricing(max_price=1, max_quantity=1))
        >>> db.describe()["total_utility"] == db.describe()["events"]
        True
    """

    price_mu: float = 2.5
    price_sigma: float = 1.0
    max_price: int = 1000
    max_quantity: int = 5

    def assign(self, items: NDArray[np.int32], item_count: int, rng: np.random.Generator) -> NDArray[np.int64]:
        prices = np.rint(rng.lognormal(self.price_mu, self.price_sigma, item_count))
        prices = prices.clip(1, self.max_price).astype(np.int64)
        return prices[items] * rng.integers(1, self.max_quantity, len(items), endpoint=True)
