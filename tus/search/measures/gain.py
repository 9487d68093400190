"""Under `diverse`: a pattern's utility in the events that earlier patterns have left. Each search is by utility."""

from dataclasses import replace

from ...model.columns import GAIN
from . import utility

_ONCE = ", with no event counted twice"
_WORDS = utility.MEASURE.words

MEASURE = replace(
    utility.MEASURE,
    column=GAIN,
    words=_WORDS._replace(most=_WORDS.most + _ONCE, least=_WORDS.least + _ONCE),
)
