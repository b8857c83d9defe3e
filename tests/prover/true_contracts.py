"""One small function for each kind of step that `certron prove` takes by itself."""

from icontract import ensure, require

from certron.verified import TrainingSet, Vector, add, dot, invariant, mpq, normsq, scale, zero


@require(lambda a: a >= 0)
@ensure(lambda result: result >= 0, "half")
def halved(a: mpq) -> mpq:
    return a / 2


@require(lambda T: len(T) > 0)
@ensure(lambda T, result: result == T[0][1] and len(T[:1]) > 0, "first")
def first_label(T: TrainingSet) -> bool:
    return T[0][1]


@require(lambda n, d: d > 0 and n >= 100)
@ensure(lambda n, d, result: result * d <= n < (result + 1) * d, "floor")
def floor(n: int, d: int) -> int:
    return n // d


@require(lambda a, b, c: a >= 0 and b >= 0 and c >= 1)
@ensure(lambda a, b, result: result >= a * b, "three_facts")
def volume(a: mpq, b: mpq, c: mpq) -> mpq:
    return a * b * c


@require(lambda u, v: len(u) == len(v))
@ensure(lambda u, v, result: result * result <= normsq(u) * normsq(v), "Cauchy_Schwarz")
def score(u: Vector, v: Vector) -> mpq:
    return dot(u, v)


@require(lambda u, v: len(u) == len(v))
@ensure(lambda u, result: result == u, "undone")
def there_and_back(u: Vector, v: Vector) -> Vector:
    return add(add(add(u, zero(len(u))), v), scale(mpq(-1), v))


@require(lambda n: n >= 0)
@ensure(lambda n, result: 2 * result == n * (n - 1), "Gauss")
def triangle(n: int) -> int:
    total = 0
    for i in range(n):
        invariant(2 * total == i * (i - 1))
        total += i
    return total


@require(lambda v: len(v) > 0)
@ensure(lambda v, result: result in v and all(a <= result for a in v), "greatest")
def largest(v: Vector) -> mpq:
    best = v[0]
    for i, a in enumerate(v):
        invariant(best in v and all(b <= best for b in v[:i]))
        if a > best:
            best = a
    return best


@require(lambda v: len(v) > 0)
@ensure(lambda v, result: 0 <= result < len(v) and all(v[result] <= a for a in v), "argmin")
def smallest_at(v: Vector) -> int:
    best = 0
    for i in range(1, len(v)):
        invariant(best < i and best < len(v) and all(v[best] <= v[j] for j in range(i)))
        if v[i] < v[best]:
            best = i
    return best


@ensure(lambda v, result: (result is None) == all(a >= 0 for a in v), "found")
def first_negative(v: Vector) -> int | None:
    for i, a in enumerate(v):
        invariant(all(b >= 0 for b in v[:i]))
        if a < 0:
            return i
    return None


@ensure(lambda v, result: len(result) == len(v) and sum(result) == 2 * sum(v), "doubled")
def doubled(v: Vector) -> Vector:
    out = []
    for i, a in enumerate(v):
        invariant(len(out) == i and sum(out) == 2 * sum(v[:i]))
        out.append(2 * a)
    return tuple(out)


@require(lambda v: len(v) > 0)
@ensure(lambda v, result: min(v) <= result <= max(v), "between")
def mean(v: Vector) -> mpq:
    assert len(v) * min(v) <= sum(v) <= len(v) * max(v)
    return sum(v, mpq(0)) / len(v)


@require(lambda w, cap: cap >= 0)
@ensure(lambda cap, result: all(abs(a) <= cap for a in result), "clipped")
def clip(w: Vector, cap: mpq) -> Vector:
    xs = list(w)
    for i in range(len(w)):
        invariant(all(abs(xs[j]) <= cap for j in range(i)))
        xs[i] = max(-cap, min(cap, xs[i]))
    return tuple(xs)


@require(lambda n, rate: n >= 0 and 0 < rate <= 1)
@ensure(lambda n, rate, result: 0 < result == rate**n <= 1, "decays")
def decay(n: int, rate: mpq) -> mpq:
    weight = mpq(1)
    for i in range(n):
        invariant(0 < weight == rate**i <= 1)
        weight *= rate
    return weight


@require(lambda v, i, j: 0 <= i <= j <= len(v))
@ensure(lambda i, j, result: len(result) == j - i, "window")
def window(v: Vector, i: int, j: int) -> Vector:
    return v[i:j]
