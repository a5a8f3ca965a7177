"""Products with a matrix on a turn's path."""

import numpy as np

from .ngrams import Floats

_FEW = 64


def dots(vectors: Floats, rows: Floats) -> Floats:
    """`vectors @ rows.T`. BLAS is left to training: its threads spin for a tenth of a second after each product."""
    if vectors.ndim > 1 and len(vectors) > _FEW:
        return vectors @ rows.T
    products: Floats = np.einsum("...j,ij->...i", vectors, rows)
    return products
