"""Fits score = logistic(slope * (capability - difficulty)) to a sparse models-by-boards matrix.

Every step costs time linear in the number of scores.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

type Indices = NDArray[np.intp]
type Floats = NDArray[np.float64]

INDEX_MEAN, INDEX_DEVIATION = 100.0, 15.0

# Ridge penalties on capability, difficulty and log slope. They fix the scale, and keep a board
# with few scores from getting an extreme slope.
_PENALTIES = (1e-3, 2e-4, 5e-3)
_MAX_STEPS = 40
_MAX_SOLVER_ITERATIONS = 20
_TOLERANCE = 1e-5
_MIN_RESIDUAL = 0.02  # a small matrix can be fitted exactly, which does not make it certain
_Z_90 = 1.645
_MIN_SCORES_TO_HOLD_OUT = 3


@dataclass(frozen=True, slots=True)
class Observations:
    """Parallel arrays. Each score is in [0, 1], and higher is better."""

    models: Indices
    boards: Indices
    scores: Floats

    def select(self, mask: NDArray[np.bool_]) -> Observations:
        return Observations(self.models[mask], self.boards[mask], self.scores[mask])


@dataclass(frozen=True, slots=True)
class CapabilityFit:
    models: Indices
    boards: Indices
    index: Floats  # for each of `models`
    margin: Floats  # half the width of its 90% interval
    held_out_error: float | None  # mean absolute error, on the scale of the scores
    held_out_count: int


def fit_capabilities(observations: Observations) -> CapabilityFit | None:
    """Fit the largest connected set of models that have two boards each, if there is one."""
    connected = _select_connected(observations)
    if not len(connected.scores):
        return None
    models, model_indices = np.unique(connected.models, return_inverse=True)
    boards, board_indices = np.unique(connected.boards, return_inverse=True)
    data = Observations(model_indices, board_indices, connected.scores)
    model = _LogisticModel(len(models), len(boards))
    parameters = model.fit(data)
    predicted, gradients = model.predict(parameters, data)
    degrees_of_freedom = max(len(data.scores) - len(parameters) + 2, 1)
    variance = max(np.sum((predicted - data.scores) ** 2) / degrees_of_freedom, _MIN_RESIDUAL**2)
    information = np.bincount(data.models, gradients[0] ** 2) + _PENALTIES[0]
    capability = parameters[: len(models)]
    scale = INDEX_DEVIATION / max(float(capability.std()), 0.1)
    errors = _measure_held_out_errors(model, data)
    return CapabilityFit(
        models=models,
        boards=boards,
        index=INDEX_MEAN + scale * (capability - capability.mean()),
        margin=_Z_90 * scale * np.sqrt(variance / information),
        held_out_error=float(errors.mean()) if len(errors) else None,
        held_out_count=len(errors),
    )


def _select_connected(data: Observations) -> Observations:
    while len(data.scores):
        has_overlap = np.bincount(data.boards)[data.boards] >= 2
        is_kept = has_overlap & (np.bincount(data.models, has_overlap)[data.models] >= 2)
        if is_kept.all():
            break
        data = data.select(is_kept)
    if not len(data.scores):
        return data
    # Each board takes the lowest label among the boards that share a model with it.
    labels = np.arange(data.boards.max() + 1)
    while True:
        of_models = np.full(data.models.max() + 1, len(labels))
        np.minimum.at(of_models, data.models, labels[data.boards])
        updated = labels.copy()
        np.minimum.at(updated, labels[data.boards], of_models[data.models])
        updated = updated[updated]
        if (updated == labels).all():
            components = labels[data.boards]
            return data.select(components == np.bincount(components).argmax())
        labels = updated


def _measure_held_out_errors(model: _LogisticModel, data: Observations) -> Floats:
    """Refit without one random score of each model that can spare one, and predict those."""
    order = np.random.default_rng(0).permutation(len(data.scores))
    can_spare = (np.bincount(data.models)[data.models] >= _MIN_SCORES_TO_HOLD_OUT) & (
        np.bincount(data.boards)[data.boards] > _MIN_SCORES_TO_HOLD_OUT
    )
    order = order[can_spare[order]]
    is_held_out = np.zeros(len(data.scores), dtype=bool)
    is_held_out[order[np.unique(data.models[order], return_index=True)[1]]] = True
    if not is_held_out.any():
        return np.empty(0)
    held_out = data.select(is_held_out)
    predicted, _ = model.predict(model.fit(data.select(~is_held_out)), held_out)
    return np.abs(predicted - held_out.scores)


class _LogisticModel:
    """Its parameter vector holds the capabilities, the difficulties and the log slopes."""

    def __init__(self, model_count: int, board_count: int) -> None:
        self._offsets = np.array([[0], [model_count], [model_count + board_count]])
        self._penalties = np.repeat(_PENALTIES, [model_count, board_count, board_count])

    def _locate_parameters(self, data: Observations) -> Indices:
        return np.stack([data.models, data.boards, data.boards]) + self._offsets

    def predict(self, parameters: Floats, data: Observations) -> tuple[Floats, Floats]:
        """Return the predicted scores, and their gradients in the three parameters of each."""
        capability, difficulty, log_slope = parameters[self._locate_parameters(data)]
        slope = np.exp(np.clip(log_slope, -10, 10))
        logit = slope * (capability - difficulty)
        predicted = 0.5 + 0.5 * np.tanh(logit / 2)
        return predicted, predicted * (1 - predicted) * np.stack([slope, -slope, logit])

    def fit(self, data: Observations) -> Floats:
        """Minimise the penalised squared error by the Levenberg-Marquardt method."""
        parameters, damping = np.zeros(len(self._penalties)), 1.0
        loss = self._compute_loss(parameters, data)
        for _ in range(_MAX_STEPS):
            candidate = parameters + self._solve_step(parameters, data, damping)
            improvement = loss - self._compute_loss(candidate, data)
            if improvement > 0:
                parameters, loss, damping = candidate, loss - improvement, damping / 4
            else:
                damping *= 8
            if abs(improvement) <= _TOLERANCE * loss:
                break
        return parameters

    def _compute_loss(self, parameters: Floats, data: Observations) -> float:
        residuals = self.predict(parameters, data)[0] - data.scores
        return float(np.sum(residuals**2) + np.sum(self._penalties * parameters**2))

    def _solve_step(self, parameters: Floats, data: Observations, damping: float) -> Floats:
        """Solve the damped normal equations by preconditioned conjugate gradients."""
        predicted, gradients = self.predict(parameters, data)
        positions = self._locate_parameters(data)

        def sum_by_parameter(values: Floats) -> Floats:
            return np.bincount(positions.ravel(), values.ravel(), len(parameters)).astype(float)

        curvature = sum_by_parameter(gradients**2) + self._penalties
        diagonal, preconditioner = self._penalties + damping * curvature, (1 + damping) * curvature
        residual = sum_by_parameter(gradients * (data.scores - predicted))
        residual -= self._penalties * parameters
        step, direction = np.zeros(len(parameters)), residual / preconditioner
        norm = initial_norm = np.sum(residual * direction)
        for _ in range(_MAX_SOLVER_ITERATIONS):
            if norm <= 1e-3 * initial_norm:
                break
            projected = (gradients * direction[positions]).sum(axis=0)
            product = sum_by_parameter(gradients * projected) + diagonal * direction
            length = norm / np.sum(direction * product)
            step += length * direction
            residual -= length * product
            previous_norm, norm = norm, np.sum(residual**2 / preconditioner)
            direction = residual / preconditioner + norm / previous_norm * direction
        return step
