from numpy.random import RandomState

class InputTags:
    sparse: bool

class Tags:
    input_tags: InputTags

def check_random_state(seed: int | RandomState | None) -> RandomState: ...
