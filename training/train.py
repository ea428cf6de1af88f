"""Trains the classifiers, prints their accuracy on held-out documents, and writes their weights.

python -m training.train CLONE_DIRECTORY
"""

import argparse
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.neural_network import MLPClassifier

from sota_tracker.records.predictions import MIN_CERTAIN_PROBABILITY
from training.documents import load_examples, load_referenced_documents
from training.samples import Sample, collect_samples
from training.synthetic import generate_documents

WEIGHT_DIRECTORY = Path(__file__).parents[1] / "data" / "classifiers"
FORMAT_VERSION = 1

ENSEMBLE_SIZE = 2
HIDDEN_UNIT_COUNT = 20  # of each ensemble member
MIN_GROUP_COUNT = 4  # papers or repositories in which a feature must occur
DROPOUT_RATE = 0.1
DROPPED_PREFIXES = ("cells", "numbers", "stub", "other_text", "reference", "score_columns")
PREFIX_DROPOUT_PERIOD = 12  # each of those groups is dropped from one sample in this many
EPOCH_COUNT = 14
L2_PENALTY = 0.08
EXAMPLE_REPEAT_COUNT = 16
FOLD_COUNT = 5


class Model(NamedTuple):
    features: list[str]
    classes: list[str]
    hidden_weights: np.ndarray
    hidden_bias: np.ndarray
    output_weights: np.ndarray
    output_bias: np.ndarray

    def predict_probabilities(self, samples: Sequence[Sample]) -> np.ndarray:
        matrix = build_matrix(samples, self.features)
        hidden = np.maximum(matrix @ self.hidden_weights + self.hidden_bias, 0)
        logits = hidden @ self.output_weights + self.output_bias
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def fit_model(samples: Sequence[Sample], ensemble_size: int = ENSEMBLE_SIZE) -> Model:
    """Fit several networks, and join them into one that averages their logits."""
    features = select_features(samples)
    matrix = build_matrix(samples, features)
    prefixes = [feature.partition(":")[0] for feature in features]
    prefix_ids = np.array(
        [DROPPED_PREFIXES.index(p) if p in DROPPED_PREFIXES else -1 for p in prefixes]
    )
    networks = [fit_network(matrix, prefix_ids, samples, seed) for seed in range(ensemble_size)]
    output_weights = np.vstack([network.coefs_[1] for network in networks]) / ensemble_size
    output_bias = np.mean([network.intercepts_[1] for network in networks], axis=0)
    if output_weights.shape[1] == 1:  # a binary network has one logit
        output_weights = np.hstack([-output_weights, output_weights]) / 2
        output_bias = np.hstack([-output_bias, output_bias]) / 2
    return Model(
        features,
        [str(name) for name in networks[0].classes_],
        np.hstack([network.coefs_[0] for network in networks]),
        np.hstack([network.intercepts_[0] for network in networks]),
        output_weights,
        output_bias,
    )


def fit_network(
    matrix: csr_array, prefix_ids: np.ndarray, samples: Sequence[Sample], seed: int
) -> MLPClassifier:
    """Each epoch drops single features at random, and whole groups that share a prefix.

    Otherwise the cells alone would decide, and unusual cells would outweigh a clear header.
    """
    generator = np.random.default_rng(seed)
    labels = np.array([sample.label for sample in samples])
    weights = np.array([sample.weight for sample in samples])
    # Repeating a sample gives it a new dropout mask, which a sample weight would not.
    indexes = np.repeat(np.arange(len(samples)), np.ceil(weights).astype(int))
    weights = (weights / np.ceil(weights))[indexes]
    network = MLPClassifier(
        (HIDDEN_UNIT_COUNT,),
        alpha=L2_PENALTY,
        batch_size=min(max(len(indexes) // 200, 32), 512),
        learning_rate_init=0.003,
        random_state=seed,
    )
    example_indexes = np.flatnonzero([sample.source == "examples" for sample in samples])
    for epoch in range(EPOCH_COUNT):
        epoch_matrix = matrix[indexes]
        epoch_matrix.data *= generator.random(epoch_matrix.nnz, np.float32) >= DROPOUT_RATE
        dropped_ids = generator.integers(0, PREFIX_DROPOUT_PERIOD, len(indexes))
        row_sizes = np.diff(epoch_matrix.indptr)
        epoch_matrix.data *= prefix_ids[epoch_matrix.indices] != np.repeat(dropped_ids, row_sizes)
        epoch_matrix.data /= 1 - DROPOUT_RATE
        network.partial_fit(epoch_matrix, labels[indexes], weights, np.unique(labels))
        if epoch == EPOCH_COUNT - 4:
            network.set_params(batch_size=8 * network.batch_size)  # less gradient noise at the end
        if epoch >= EPOCH_COUNT // 2 - 2 and len(example_indexes):
            # The examples are regression cases, so those still in doubt are repeated more.
            probabilities = network.predict_proba(matrix[example_indexes])
            class_indexes = np.searchsorted(network.classes_, labels[example_indexes])
            is_doubtful = probabilities[np.arange(len(class_indexes)), class_indexes] < 0.85
            repeats = np.repeat(example_indexes[is_doubtful], EXAMPLE_REPEAT_COUNT)
            indexes, weights = (
                np.append(indexes, repeats),
                np.append(weights, np.ones(len(repeats))),
            )
    return network


def select_features(samples: Iterable[Sample]) -> list[str]:
    """Keep the frequent features. Words count only in real documents, not in invented ones."""
    features_by_group: dict[str, set[str]] = defaultdict(set)
    for sample in samples:
        features_by_group[sample.group] |= sample.features
    own_features = features_by_group.pop("", set())
    counts = Counter(chain.from_iterable(features_by_group.values()))
    frequent = {feature for feature, count in counts.items() if count >= MIN_GROUP_COUNT}
    return sorted(frequent | {feature for feature in own_features if "word=" not in feature})


def build_matrix(samples: Sequence[Sample], features: list[str]) -> csr_array:
    index_of = {feature: index for index, feature in enumerate(features)}
    rows = [sorted(index_of[name] for name in s.features if name in index_of) for s in samples]
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    values = np.ones(len(columns), np.float32)
    return csr_array((values, columns, offsets), shape=(len(samples), len(features)))


def get_fold(sample: Sample) -> int | None:
    return zlib.crc32(sample.group.encode()) % FOLD_COUNT if sample.group else None


def format_validation(samples: Sequence[Sample]) -> str:
    """Fit on four fifths of the papers and repositories, and score on the rest."""
    model = fit_model([sample for sample in samples if get_fold(sample) != 0])
    held_out = [s for s in samples if get_fold(s) == 0 and s.source != "augmented"]
    probabilities = model.predict_probabilities(held_out)
    labels = np.array([sample.label for sample in held_out])
    is_correct = np.array(model.classes)[probabilities.argmax(axis=1)] == labels
    is_certain = probabilities.max(axis=1) >= MIN_CERTAIN_PROBABILITY
    return (
        f"{len(held_out):,} held-out labels, majority class "
        f"{max(Counter(labels).values()) / len(labels):.1%}, agreement {is_correct.mean():.1%}; "
        f"uncertain {1 - is_certain.mean():.1%}, "
        f"agreement there {is_correct[~is_certain].mean():.0%}"
    )


def write_weights(name: str, model: Model) -> None:
    """Quantize to integers, and leave out the features whose weights all round to almost zero."""
    hidden_scale = 127 / np.abs(model.hidden_weights).max()
    output_scale = 1000 / np.abs(model.output_weights).max()
    hidden_weights = np.rint(model.hidden_weights * hidden_scale).astype(np.int8)
    weights = {
        "format_version": FORMAT_VERSION,
        "classes": model.classes,
        "logit_scale": float(1 / (hidden_scale * output_scale)),
        "hidden_bias": quantize(model.hidden_bias, hidden_scale),
        "output_bias": quantize(model.output_bias, hidden_scale * output_scale),
        "output_weights": [quantize(row, output_scale) for row in model.output_weights.T],
        "feature_weights": {
            feature: row.tobytes().hex()
            for feature, row in zip(model.features, hidden_weights, strict=True)
            if np.abs(row).max() > 2
        },
    }
    text = json.dumps(weights, ensure_ascii=False, separators=(",", ":"))
    (WEIGHT_DIRECTORY / f"{name}.json").write_text(text.replace(',"', ',\n"') + "\n")


def quantize(values: np.ndarray, scale: float) -> list[int]:
    return [round(float(value * scale)) for value in values]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone_directory", type=Path, help="holds a clone at owner+name/ for each")
    clone_directory = parser.parse_args().clone_directory
    documents = chain(
        load_referenced_documents(clone_directory), load_examples(), generate_documents()
    )
    samples_by_classifier: dict[str, list[Sample]] = defaultdict(list)
    for sample in chain.from_iterable(map(collect_samples, documents)):
        samples_by_classifier[sample.classifier].append(sample)
    for name, samples in sorted(samples_by_classifier.items()):
        print(f"{name}: {format_validation(samples)}")
        write_weights(name, fit_model(samples))


if __name__ == "__main__":
    main()
