"""TRSU, of HUSP-SP: RSU, less the utility that lies between the parent's match and the candidate's first item.

As published it is no bound, since a later match of the parent can use what was taken off. In
`a[1] b[1] a[100] c[1] b[1] c[1]` it gives <abc> 5, which is worth 102. Here a later match keeps its PEU.
"""

from ..core.strategy import Strategy, always
from ..paper.uspan import baseline
from .rsu import RSU

STRATEGY = Strategy(
    lambda problem: problem.plus(RSU(baseline(problem), is_tightened=True)), replaces={"rsu": always}, label="TRSU"
)
