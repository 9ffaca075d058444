"""How many clusters a table has, which rows go together, and how far to trust that."""

from ._calls import cluster, predict, report, sweep, validate
from ._engine import EngineError, InputError, StableKWarning
from ._estimator import StableK
from ._options import VERSION
from ._results import Result, Sweep, Validation

__version__ = VERSION
__all__ = [
    "EngineError",
    "InputError",
    "Result",
    "StableK",
    "StableKWarning",
    "Sweep",
    "Validation",
    "cluster",
    "predict",
    "report",
    "sweep",
    "validate",
]
