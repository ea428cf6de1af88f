"""Inference for the classifiers in `data/classifiers/`: one hidden layer over binary features.

Weights are integers, so a prediction depends on neither the platform nor the order of features.
"""

import math
from array import array
from collections.abc import Iterable, Sequence
from functools import cache

import orjson

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.records.predictions import Prediction

type Features = frozenset[str]

EVIDENCE_COUNT = 3


class Classifier:
    def __init__(self, name: str) -> None:
        path = get_bundled_directory("data") / "classifiers" / f"{name}.json"
        weights = orjson.loads(path.read_bytes())
        self.name = name
        self.classes: list[str] = weights["classes"]
        self._logit_scale: float = weights["logit_scale"]
        self._hidden_bias: list[int] = weights["hidden_bias"]
        self._output_bias: list[int] = weights["output_bias"]
        self._output_weights: list[list[int]] = weights["output_weights"]
        self._encoded_weights: dict[str, str] = weights["feature_weights"]  # int8, hexadecimal
        self._decode_weights = cache(self._decode_weights_uncached)

    def compute_probabilities(self, features: Features) -> dict[str, float]:
        hidden = self._compute_hidden_layer(features)
        logits = [
            (math.sumprod(hidden, weights) + bias) * self._logit_scale
            for weights, bias in zip(self._output_weights, self._output_bias, strict=True)
        ]
        largest = max(logits)
        odds = [math.exp(logit - largest) for logit in logits]
        total = sum(odds)
        return {name: value / total for name, value in zip(self.classes, odds, strict=True)}

    def predict[T: str](self, features: Features, labels: Sequence[T]) -> Prediction[T]:
        """Return the most probable of `labels`."""
        probabilities = self.compute_probabilities(features)
        label = max(labels, key=probabilities.__getitem__)
        return Prediction(label, probabilities[label], self.name, label, features)

    def rank_features(self, features: Features, predicted_class: str) -> list[str]:
        """Return the features that favour `predicted_class` over the runner-up, strongest first."""
        probabilities = self.compute_probabilities(features)
        del probabilities[predicted_class]
        predicted_weights, runner_up_weights = (
            self._output_weights[self.classes.index(name)]
            for name in (predicted_class, max(probabilities, key=probabilities.__getitem__))
        )
        units = zip(
            self._compute_hidden_layer(features), predicted_weights, runner_up_weights, strict=True
        )
        gradient = [own - other if activation else 0 for activation, own, other in units]
        contributions = {
            feature: math.sumprod(self._decode_weights(feature), gradient)
            for feature in sorted(self._encoded_weights.keys() & features)
        }
        ranked = sorted(contributions, key=contributions.__getitem__, reverse=True)
        return [feature for feature in ranked if contributions[feature] > 0]

    def _compute_hidden_layer(self, features: Features) -> list[int]:
        rows = map(self._decode_weights, self._encoded_weights.keys() & features)
        sums: Iterable[int] = map(sum, zip(self._hidden_bias, *rows, strict=True))
        return [value if value > 0 else 0 for value in sums]

    def _decode_weights_uncached(self, feature: str) -> list[int]:
        return array("b", bytes.fromhex(self._encoded_weights[feature])).tolist()


@cache
def load_classifier(name: str) -> Classifier:
    return Classifier(name)


def list_evidence[T: str](prediction: Prediction[T]) -> list[str]:
    """Return the features that weigh most for `prediction`; none if no classifier made it."""
    if not prediction.classifier:
        return []
    classifier = load_classifier(prediction.classifier)
    ranked = classifier.rank_features(prediction.features, prediction.predicted_class)
    return ranked[:EVIDENCE_COUNT]
