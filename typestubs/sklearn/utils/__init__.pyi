from numpy.random import RandomState

class InputTags:
    sparse: bool

class ClassifierTags:
    poor_score: bool

class Tags:
    classifier_tags: ClassifierTags
    input_tags: InputTags

def check_random_state(seed: int | RandomState | None) -> RandomState: ...
