"""A network of linear units is one unit (Murphy, Gray and Stewart, section 1.1)."""

from icontract import ensure, require

from certron.verified.claims.oracle import Vectors
from certron.verified.claims.separability import has_width
from certron.verified.definitions import consb
from certron.verified.guards import typed
from certron.verified.shapes import Vector
from certron.verified.vectors import add, dot, scale, zero


def layers_fit(layers: tuple[Vectors, ...], x: Vector) -> bool:
    """There is a layer, and each unit has a bias and one weight for each of its inputs."""
    inputs = len(x)
    for layer in layers:
        if not has_width(inputs + 1, layer):
            return False
        inputs = len(layer)
    return len(layers) > 0


def merged_unit(w: Vector, layer: Vectors, features: int) -> Vector:
    """The one unit that scores the features as w scores the layer's outputs."""
    merged = (w[0], *zero(features))
    for weight, feeder in zip(w[1:], layer, strict=True):
        merged = add(merged, scale(weight, feeder))
    return merged


def one_layer(layers: tuple[Vectors, ...], features: int) -> Vectors:
    """For each output of the network, one unit that computes it."""
    units = layers[0]
    for layer in layers[1:]:
        units = tuple(merged_unit(w, units, features) for w in layer)
    return units


def network_is_one_unit(layers: tuple[Vectors, ...], x: Vector, result: Vector) -> bool:
    """Each output is the score of x under weights that do not depend on x."""
    return result == tuple(dot(w, consb(x)) for w in one_layer(layers, len(x)))


@typed
@require(layers_fit, enabled=True)
@ensure(network_is_one_unit)
def linear_network(layers: tuple[Vectors, ...], x: Vector) -> Vector:
    """The scores of the last layer, when each layer passes its scores on unchanged."""
    for layer in layers:
        x = tuple(dot(w, consb(x)) for w in layer)
    return x
