"""Gives generated events a utility: a price for each item times a quantity for each event."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Pricing:
    """Prices are log-normal, rounded and clipped to 1..max_price. Quantities are uniform on 1..max_quantity."""

    price_mu: float = 2.5
    price_sigma: float = 1.0
    max_price: int = 1000
    max_quantity: int = 5

    def assign(self, items: NDArray[np.int32], item_count: int, rng: np.random.Generator) -> NDArray[np.int64]:
        prices = np.rint(rng.lognormal(self.price_mu, self.price_sigma, item_count))
        prices = prices.clip(1, self.max_price).astype(np.int64)
        return prices[items] * rng.integers(1, self.max_quantity, len(items), endpoint=True)
