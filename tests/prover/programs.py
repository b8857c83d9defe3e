"""Random programs in and near the subset.

Each is built to have types that fit. Now and then a part has another type, or comes from a list of
what Python treats in its own way. Names come from a small stock, so they often hide each other.
"""

import re

HEADER = """from collections import Counter
from icontract import ensure, require
from certron.verified import add, dot, invariant, mpq, scale
from certron.verified.guards import exact, typed
HALF = mpq(1, 2)
Row = tuple[mpq, ...]
"""
ANNOTATIONS = {
    "int": "int",
    "mpq": "mpq",
    "bool": "bool",
    "ints": "tuple[int, ...]",
    "mpqs": "Row",
    "bools": "tuple[bool, ...]",
    "pair": "tuple[int, mpq]",
    "pairs": "tuple[tuple[int, mpq], ...]",
    "maybe": "int | None",
}
LISTS = {"intlist": "int", "mpqlist": "mpq"}
NAMES = "abcdegh"

# <kind> is an expression, <kind.var> a variable, and <kind.over> all that a loop can go over.
# <kind.each> is a generator with elements of the kind, and <kind.key> a key for such items.
FORMS = {
    "int": """<int> + <int> ; <int> - <int> ; <int> * <int> ; <int> // <int> ; <int> % <int>
        -<int> ; abs(<int>) ; <mpq> // <number> ; <int> // <mpq> ; <int> ** 2 ; int(<bool>)
        <int> ** (<int> % 4) ; 2 ** (<int> % 4 - 1) ; <bool> + <int> ; <bool> * <bool> ; -<bool>
        min(<int>, <int>) ; max(<int>, <int>, <int>) ; min(<int.over>) ; max(<int.each>)
        len(<ints>) ; len(<mpqlist>) ; <ints>[<int>] ; <intlist>[<int>] ; <pair>[0]
        sum(<int.over>) ; sum(<bool.each>) ; sum(<bools>, <int>) ; sum([<int.each>], start=<int>)
        <ints>.count(<number>) ; <mpqs>.index(<number>) ; <intlist>.index(<int>)
        <mpq>.numerator ; <number>.denominator ; min(<int.over>, key=<int.key>)
        max(<ints>, key=abs) ; <narrowed>""",
    "mpq": """<mpq> + <number> ; <number> - <mpq> ; <mpq> * <number> ; <number> / <mpq> ; HALF
        <mpq> / <number> ; -<mpq> ; abs(<mpq>) ; mpq(<number>) ; mpq(<number>, <number>)
        <mpq> ** 2 ; <mpq> ** (<int> % 4 - 2) ; <mpq> ** -1 ; <bool> * <mpq> ; <pair>[1]
        min(<mpq>, <mpq>) ; max(0, <mpq>) ; min(<mpq.over>) ; max(<mpq.each>) ; <mpqs>[<int>]
        <mpqlist>[<int>] ; sum(<mpq.over>) ; sum(<mpq.each>) ; sum((<mpq.each>), mpq(0))
        sum(<ints>, <mpq>) ; sum(<mpqs.var>) / len(<mpqs.var>) ; dot(<mpqs>, <mpqs>)
        max(<mpq.over>, key=<mpq.key>) ; <number> / <number> ; <int>""",
    "bool": """<number> < <number> ; <number> <= <number> ; <number> > <number> ; not <test>
        <number> >= <number> ; <number> == <number> ; <number> != <number> ; <bool> == <bool>
        <int> < <number> <= <int> ; <bool> and <bool> ; <bool> or <bool> ; <bool> == <int>
        <ints> == <mpqs> ; <pair> != <pair> ; <intlist> == <intlist> ; <maybe> == <int>
        <maybe> is None ; <maybe> is not None ; <number> in <int.over> ; <number> not in <mpqs>
        <pair> in <pairs> ; <int> in frozenset(<int.each>) ; all(<bool.each>) ; any(<bool.each>)
        all(<bools>) ; any([<bool.each>]) ; <bools>[<int>] ; <bool> < <bool>""",
    "test": """<bool> ; <bool> ; <bool> ; <ints> ; <mpqlist>
        (<bool> and <ints>) ; (<ints> or <bool>)""",
    "number": "<int> ; <mpq>",
    "pair": "(<int>, <mpq>) ; <pairs>[<int>] ; min(<pairs>, key=<pair.key>)",
    "pairs": """tuple(enumerate(<mpq.over>)) ; tuple(zip(<int.over>, <mpq.over>))
        tuple(zip(<ints>, <mpqs>, strict=True)) ; tuple(<pair.each>) ; (<pair>, *<pairs>)""",
    "maybe": "None ; <int> ; <int> if <test> else None",
    "bools": "tuple(<bool.each>) ; (<bool>,) * (<int> % 3)",
}
for item in LISTS.values():
    FORMS[f"{item}s"] = """tuple(<X.each>) ; tuple(<X.over>) ; (<X>,) ; (<X>, *<Xs>) ; ()
        (*<X.over>, <X>) ; <Xs> + <Xs> ; <Xs> + (<X>, <X>) ; <Xs>[<int>:] ; <Xs>[:<int>]
        (<X>,) * (<int> % 3) ; <Xs>[<int>:<int>]""".replace("X", item)
    FORMS[f"{item}list"] = """[<X.each>] ; list(<X.over>) ; [<X>, <X>] ; [] ; <Xlist>[<int>:]
        [<X>] * (<int> % 4 - 1) ; <Xlist> + <Xlist> ; [*<Xs>, <X>] ; <Xlist>[:]""".replace(
        "X", item
    )
FORMS["mpqs"] += "; scale(<number>, <mpqs>) ; add(<mpqs>, <mpqs>)"
LEAVES = {
    "int": "0 ; 1 ; 2 ; 3 ; -1",
    "mpq": "mpq(0) ; mpq(2) ; mpq(-1, 3)",
    "bool": "True ; False",
    "ints": "(1,) ; (0, *range(3))",
    "mpqs": "(HALF,) ; (mpq(1),) * 2",
    "bools": "(True,)",
    "pair": "(1, HALF)",
    "pairs": "((1, HALF),)",
    "maybe": "None ; 1",
    "intlist": "[] ; [2, 0]",
    "mpqlist": "[] ; [HALF]",
}
CHANGES = """<int.var> += <number> ; <mpq.var> *= <number> ; <mpq.var> /= <number>
    <int.var> //= <int> ; <int.var> += <bool> ; <ints.var> += <ints> ; <intlist.var> += <intlist>
    <intlist.var>.append(<number>) ; <mpqlist.var>.append(<mpq>) ; <intlist.var>.extend(<ints>)
    <mpqlist.var>.extend(<mpqlist>) ; <intlist.var>[<int>] = <int> ; <mpqlist.var>[<int>] += <mpq>
    <intlist.var>[<int>] *= <number> ; <int.var>, <mpq.var> = <pair> ; <maybe.var> = <maybe>
    <mpq.var>, <int.var> = <mpq>, <int> ; <int.var> = <int> ; <mpq.var> = <mpq> ; pass
    <bool.var> = <bool> ; <mpqs.var> = <mpqs> ; assert <test> or <test>"""
ODD_EXPRESSIONS = """0.5 ; <int> / <int> ; 2 ** -1 ; <mpq> ** <mpq> ; <mpq> % 2 ; len(range(<int>))
    len(zip(<ints>, <ints>)) ; len(enumerate(<ints>)) ; range(3)[0] ; (<int.each>) ; <ints> * 2
    <intlist> + <ints> ; <intlist> == <ints> ; <int> and <int> ; max(<bool>, <int>) ; int(<mpq>)
    sum(<pairs>) ; <pair>[2] ; <pair>[-1] ; <ints>[<bool>] ; <ints>[<mpq>] ; [<intlist>] * 2
    <maybe> or 0
    <maybe> + 1 ; min(<maybe>, 1) ; <ints> < <ints> ; round(<mpq>) ; (yield) ; mpq() ; +<int>
    <int> is <int> ; <int> in <int> ; max(<mpqs>, default=0) ; <pair> + <pair> ; tuple(<pair>)"""
ODD_STATEMENTS = """dot = 1 ; len = 2 ; yield 0 ; del <int.var> ; <name> = <name> ; <name> += 1
    <name> = <intlist.var> ; <name> = <name> = <intlist> ; <name>, <name> = <pair> ; _ = <int>
    <intlist.var>.extend(<int.each>) ; <intlist.var> += <ints> ; <intlist.var> *= 2 ; return
    <ints.var>[0] = 1 ; <intlist.var>.pop() ; <name>: int
    <name>: mpq = <int> ; break ; <int>
    <intlist.var>.append(<intlist>) ; global HALF ; invariant(<bool>)
    return <int> ; <name> = ()"""

# Each gives the variable t a value, and would get another one from a translator that was careless.
TRAPS = [
    "t = sum(<mpq.each>) / 2",
    "t = max(0, <mpq>) / 3",
    "t = 0|for u in <mpqs>:|    t += u|t = t / 2",
    "t = <int>|t = t + (t := <int>)",
    "t = 0|u = <bool> and (t := 1) > 0",
    "t = 0|u = [1 for s in <ints> if (t := s) > 0]",
    "t = 7|for t in <ints>:|    pass",
    "t = 0|s = [1, 2, 9]|for _, u in enumerate(s):|    t += u|    s[-1] = t",
    "t = 1|for u in (t * s for s in <ints>):|    t += u",
    "s = [1]|u = s|u.append(2)|t = len(s)",
    "s = [[0]] * 2|u = s[0]|u[0] = 1|t = s[1][0]",
    "t = HALF|for _ in (1,):|    if <test>:|        break|    else:|        break|    HALF = 1",
    "t = 0|for _ in range(1):|    if <test>:|        break|    else:|        continue|    yield",
]

# Coq asks more of these than Python does. See the docstring of translator/hazards.py.
CAUTIOUS = re.compile(r"\b(all|any|invariant)\(|strict|2 \*\* |< .* <= ")


class Writer:
    def __init__(self, rng):
        self.rng, self.variables, self.helpers, self.is_last = rng, {}, [], False

    def one_of(self, forms):
        return self.rng.choice(re.split(r"\s*[;\n]\s*", forms))

    def filled(self, form, depth):
        def part(hole):
            kind, _, role = hole[1].partition(".")
            return getattr(self, role or "expression")(kind, depth)

        return re.sub(r"<([a-z.]+)>", part, form)

    def having(self, kind):
        return [name for name, held in self.variables.items() if held == kind]

    def var(self, kind, _):
        return self.rng.choice(self.having(kind))

    def new_name(self):
        unused = [name for name in NAMES + "ijklmnop" if name not in self.variables]
        return self.rng.choice(unused[:3] if unused and self.rng.random() < 0.97 else NAMES)

    def attempt(self, forms, depth):
        while True:
            try:
                return self.filled(self.one_of(forms), depth)
            except IndexError:  # it needs a variable of a kind that none has
                continue

    def expression(self, kind, depth):
        rng, luck = self.rng, self.rng.random()
        if kind == "name":
            return rng.choice(NAMES)
        if kind == "narrowed":
            name = self.var("maybe", 0)
            present = self.under({name: "int"}, "<int>", depth)
            return f"{self.expression('int', depth)} if {name} is None else {present}"
        if kind not in LEAVES:
            return self.attempt(FORMS[kind], depth)
        if luck < 0.004:
            return f"({self.attempt(ODD_EXPRESSIONS, 0)})"
        if luck < 0.008:
            return self.expression(rng.choice([*LEAVES]), depth)
        if depth <= 0 or luck < 0.25:
            known = self.having(kind) if rng.random() < 0.85 else []
            return rng.choice(known) if known else f"({self.one_of(LEAVES[kind])})"
        if luck < 0.31:
            return f"({self.filled(f'<{kind}> if <test> else <{kind}>', depth - 1)})"
        if luck < 0.318 and kind not in LISTS:
            value, name = self.expression(kind, depth - 1), self.new_name()
            self.variables[name] = kind
            return f"({name} := {value})"
        calls = [call for result, call in self.helpers if result == kind]
        return (
            f"({self.attempt(';'.join(calls) if calls and luck < 0.6 else FORMS[kind], depth - 1)})"
        )

    def under(self, more, form, depth):
        outside = self.variables
        self.variables = outside | more
        try:
            return self.filled(form, depth)
        finally:
            self.variables = outside

    def over(self, kind, depth):
        ranges = "; range(<int> % 4) ; range(<int> % 3, <int> % 5)" * (kind == "int")
        return self.attempt(f"<{kind}s> ; <{kind}s> ; <{kind}list>{ranges}", depth)

    def loop(self, depth):
        """`target in items`, and the kinds of the target's names."""
        items, *kinds = self.rng.choice(
            [
                ("<int.over>", "int"),
                ("<mpq.over>", "mpq"),
                ("<bools>", "bool"),
                ("<pairs>", "pair"),
                ("<pairs>", "int", "mpq"),
                ("enumerate(<mpq.over>)", "int", "mpq"),
                ("zip(<mpqs>, <int.over>)", "mpq", "int"),
                ("zip(<ints>, <ints>, <mpqs>, strict=True)", "int", "int", "mpq"),
                ("zip(<ints>, <bools>, <mpq.over>)", "int", "bool", "mpq"),
            ]
        )
        items, outside, names = self.filled(items, depth), dict(self.variables), []
        for kind in kinds:
            names.append(self.new_name())
            self.variables[names[-1]] = kind
        self.variables = outside
        return f"{', '.join(names)} in {items}", dict(zip(names, kinds, strict=True))

    def each(self, kind, depth):
        outside, clauses = dict(self.variables), ""
        try:
            for _ in range(self.rng.choice([1, 1, 1, 2])):
                head, more = self.loop(depth - 1)
                self.variables |= more
                clauses += f" for {head} {self.filled(self.one_of('; ; if <test>'), depth)}"
            if self.rng.random() < 0.1:
                name = f"named_{self.rng.randrange(20)}"
                clauses += f" if ({name} := {self.expression('mpq', depth)}) != 1"
                self.variables[name] = "mpq"
            return self.expression(kind, depth) + clauses
        finally:
            self.variables = outside

    def result(self, kind, depth):
        """The last function also gives the numbers in its variables, so that no change is lost."""
        value = self.expression(kind, depth)
        numbers = [name for each in ("int", "mpq") for name in self.having(each)]
        numbers += [f"*{name}" for each in ("ints", "mpqs", *LISTS) for name in self.having(each)]
        return f"{value}, ({', '.join(['0', *numbers])},)" if self.is_last else value

    def key(self, kind, depth):
        name = self.rng.choice(NAMES)
        return f"lambda {name}: {self.under({name: kind}, '<number>', depth)}"

    def block(self, result, depth, in_loop):
        return [
            line
            for _ in range(self.rng.randint(1, 3))
            for line in self.statement(result, depth, in_loop)
        ]

    def inside(self, more, lines):
        outside = self.variables
        self.variables = outside | more
        try:
            return [f"    {line}" for line in lines()]
        finally:
            self.variables = outside

    def arm(self, more, result, depth, in_loop):
        ending = self.one_of(f" ; ; ; return <{result}.result>" + "; break ; continue" * in_loop)
        return self.inside(
            more, lambda: [*self.block(result, depth - 1, in_loop), self.filled(ending, 1)]
        )

    def statement(self, result, depth, in_loop):
        rng, luck = self.rng, self.rng.random()
        if luck < 0.015:
            return [self.attempt(ODD_STATEMENTS, 1)]
        if luck < 0.06:
            lines = self.filled(rng.choice(TRAPS), 1).split("|")
            self.variables["t"] = "mpq"
            return lines
        if luck < 0.2 and depth:
            maybe = self.having("maybe") if rng.random() < 0.4 else []
            test = f"{maybe[0]} is not None" if maybe else self.expression("test", 2)
            if not maybe and rng.random() < 0.2:
                value, name = self.expression("int", 1), self.new_name()
                test, maybe = f"{test} and ({name} := {value}) > 0", [name]
            lines = [
                f"if {test}:",
                *self.arm(dict.fromkeys(maybe[:1], "int"), result, depth, in_loop),
            ]
            return lines + (["else:", *self.arm({}, result, depth, in_loop)] if luck < 0.11 else [])
        if luck < 0.42 and depth:
            head, more = self.loop(1)
            index = dict([*more.items()][:1]) if re.search(r"in (range|enum)", head) else {}
            claim = self.under(index, "    invariant(<bool> or <bool>)", 1)
            body = self.inside(more, lambda: self.block(result, depth - 1, True))
            return [f"for {head}:", *[claim] * (luck < 0.23), *body]
        if luck < 0.44:
            name, keys = (
                self.new_name() + "_seen",
                self.filled("<int> ; <int> ; <int>", 1).split(";"),
            )
            counted = f"{name}[{keys[0]}] += {keys[1]}"
            return [f"{name}: Counter[int] = Counter()", counted, f"assert {name}[{keys[2]}] < 2"]
        if luck < 0.75:
            return [self.attempt(CHANGES, 2)]
        kind, name = rng.choice([*LEAVES]), self.new_name()
        value = self.expression(kind, 2)
        annotation = ANNOTATIONS.get(kind) or f"list[{LISTS[kind]}]"
        self.variables[name] = kind
        return [f"{name}: {annotation} = {value}" if luck < 0.83 else f"{name} = {value}"]

    def function(self, name, is_last):
        rng, self.is_last = self.rng, is_last
        kinds = [*rng.sample([*ANNOTATIONS], rng.randint(1, 4)), rng.choice(["int", "mpq"])]
        parameters, result = dict(zip(NAMES, kinds, strict=False)), rng.choice([*ANNOTATIONS])
        written = [f"{each}: {ANNOTATIONS[kind]}" for each, kind in parameters.items()]
        written[-1] += f" = {self.one_of(LEAVES[kinds[-1]])}"
        decorators, names = [], ", ".join(parameters)
        for form, more in [
            (self.one_of("@exact ; @typed"), {}),
            (f"@require(lambda {names}: <bool> or <bool>)", {}),
            (f"@ensure(lambda {names}, result: <bool> or <bool>)", {"result[0]": result}),
        ]:
            self.variables = dict(parameters)
            if is_last and rng.random() < 0.2:
                decorators.append(self.under(more, form, 2))
        self.variables = dict(parameters)
        body = [*self.block(result, 2, False), f"return {self.result(result, 3)}"]
        given = [f"<{kind}>" for kind in kinds]
        last = [[], given[-1:], [f"{[*parameters][-1]}={given[-1]}"]]
        self.helpers += [(result, f"{name}({', '.join(given[:-1] + each)})") for each in last]
        returned = f"tuple[{ANNOTATIONS[result]}, Row]" if is_last else ANNOTATIONS[result]
        head = f"def {name}({', '.join(written)}) -> {returned}:"
        return "\n".join([*decorators, head, *(f"    {line}" for line in body), ""])


def program(rng):
    """Only the last function has contracts: a caller takes those of its callees on trust."""
    writer = Writer(rng)
    helpers = [writer.function("helper", is_last=False)] if rng.random() < 0.3 else []
    return "\n".join([HEADER, *helpers, writer.function("main", is_last=True)])
