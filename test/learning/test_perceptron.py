import numpy as np
import pytest

from postman_robot.learning.perceptron import Soap, activations, gradients, new_layers, outputs


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    layers = [rng.normal(size=shape) for shape in ((3, 5), (5, 4), (4, 1))]
    rows, slopes = rng.normal(size=(6, 2, 3)), rng.normal(size=(6, 2))
    found = gradients(layers, activations(layers, rows), slopes)
    for layer, gradient in zip(layers, found, strict=True):
        for at in np.ndindex(layer.shape):
            before = (outputs(layers, rows) * slopes).sum()
            layer[at] += 1e-7
            change = (outputs(layers, rows) * slopes).sum() - before
            assert change / 1e-7 == pytest.approx(gradient[at], abs=1e-4)


def test_soap_fits_a_function_of_nearly_collinear_inputs():
    rng = np.random.default_rng(0)
    hidden = rng.normal(size=(256, 2))
    rows = np.column_stack((np.ones(256), hidden[:, 0], hidden @ (1, 0.1))).astype(np.float32)
    wanted = np.abs(hidden[:, 1])
    layers = new_layers((3, 16), rng)
    optimiser = Soap(layers)
    for step in range(600):
        found = activations(layers, rows)
        optimiser.step(gradients(layers, found, (found[-1] - wanted) / 256), 0.1 * (1 - step / 600))
    assert np.mean((outputs(layers, rows) - wanted) ** 2) < 0.01 * wanted.var()
