"""Three-dimensional vectors for compiled loops. They are tuples, since an array would be allocated at every pixel."""

import numpy as np

from training.render.compiler import compiled

Vector = tuple[float, float, float]


@compiled
def dot(first: Vector, second: Vector) -> float:
    """The scalar product."""
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


@compiled
def scaled(vector: Vector, factor: float) -> Vector:
    """`factor` times the vector."""
    return factor * vector[0], factor * vector[1], factor * vector[2]


@compiled
def advance(start: Vector, direction: Vector, distance: float) -> Vector:
    """`start` + `distance` × `direction`."""
    x = start[0] + distance * direction[0]
    y = start[1] + distance * direction[1]
    z = start[2] + distance * direction[2]
    return x, y, z


@compiled
def subtract(first: Vector, second: Vector) -> Vector:
    """`first` − `second`."""
    return advance(first, second, -1.0)


@compiled
def normalized(vector: Vector) -> Vector:
    """The vector scaled to a length of one."""
    return scaled(vector, 1 / np.sqrt(dot(vector, vector)))


@compiled
def transform(rows: tuple[Vector, Vector, Vector], vector: Vector) -> Vector:
    """The product of a matrix, given as its rows, and a vector."""
    return dot(rows[0], vector), dot(rows[1], vector), dot(rows[2], vector)


@compiled
def distance_from_axis(point: Vector, axis: Vector) -> float:
    """How far a point is from the line through the origin along the unit vector `axis`."""
    return np.sqrt(max(dot(point, point) - dot(point, axis) ** 2, 0.0))


@compiled
def meet_sphere(start: Vector, ray: Vector, radius: float) -> Vector:
    """Where a unit ray first meets a sphere round the origin or, if it misses, where it passes closest."""
    along = dot(start, ray)
    half_chord = np.sqrt(max(along * along - dot(start, start) + radius * radius, 0.0))
    return advance(start, ray, -along - half_chord)


@compiled
def reflect(ray: Vector, normal: Vector) -> Vector:
    """A ray after it bounces off a surface with this unit normal."""
    return advance(ray, normal, -2 * dot(ray, normal))


@compiled
def refract(ray: Vector, normal: Vector, index: float) -> Vector:
    """A unit ray after it passes from air into a medium with this refractive index, by Snell's law."""
    cosine_outside = -dot(ray, normal)
    cosine_inside = np.sqrt(1 - (1 - cosine_outside * cosine_outside) / index**2)
    return advance(scaled(ray, 1 / index), normal, cosine_outside / index - cosine_inside)
