"""A decision of one of the table reader's classifiers."""

from dataclasses import dataclass

MIN_CERTAIN_PROBABILITY = 0.6


@dataclass(frozen=True, slots=True)
class Prediction[T: str]:
    """Without `classifier`, the label is pinned or follows from the table's structure."""

    label: T
    probability: float = 1.0
    classifier: str = ""  # the name of its weights in data/classifiers/
    predicted_class: str = ""  # the model's output, which `label` may refine
    features: frozenset[str] = frozenset()  # the model's input


def is_uncertain(*predictions: Prediction[str] | None) -> bool:
    return any(p.probability < MIN_CERTAIN_PROBABILITY for p in predictions if p)
