"""What each claim says, in words."""

from certron._kernel import claims
from certron._support import hyperplane, listing, number, plural
from certron.certificates.certificate import Subject
from certron.data.families import Regression

ASSUMPTION = "the rows are independent draws that had no part in choosing the model"


def statement(claim: claims.Claim, subject: Subject, intercept: bool) -> str:
    if isinstance(subject.family, Regression):
        return _about_inequalities(claim)
    origin = "" if intercept else " through the origin"
    rivals = subject.family.rivals(intercept) if subject.family else hyperplane(intercept)
    match claim:
        case claims.Separates():
            return f"the model{origin} separates the classes"
        case claims.Errors(rows):
            wrong = {i // (len(subject.classes) - 1) for i in rows}
            return f"the model{origin} errs on exactly {plural(len(wrong), 'row')}"
        case claims.ErrorBound(rows, confidence, bound):
            return (
                f"{statement(claims.Errors(rows), subject, intercept)}, so with confidence "
                f"{number(confidence)} its true error is at most {number(bound)}, if {ASSUMPTION}"
            )
        case claims.Inseparable(witness):
            named = {i // (len(subject.classes) - 1) for i in witness}
            return f"no {rivals} separates the classes, by a witness of {plural(len(named), 'row')}"
        case claims.SeparatedRows() if subject.family:
            return f"some {rivals} separates the classes"
        case claims.OverlapFates(overlap, fates, rays):
            parts = overlap, claims.Coefficients(fates, rays)
            return ", and ".join(statement(part, subject, intercept) for part in parts)
        case claims.SeparatedRows(rows) | claims.Overlap(rows):
            which = "separated rows" if intercept else f"rows separated by a hyperplane{origin}"
            return f"the {which} are exactly the {len(rows):,} listed"
        case claims.Margin(lower, upper):
            above = f"none{origin} exceeds {number(upper)}"
            return f"the model's squared margin is at least {number(lower)}, and {above}"
        case claims.Coefficients(fates):
            listed = listing((entry.fate for entry in fates), len(fates))
            return f"the coefficients' fates{origin and f' in a model{origin}'} are {listed}"
        case claims.LowerBound(errors):
            return f"every hyperplane{origin} errs on at least {plural(errors, 'row')}"


def _about_inequalities(claim: claims.Claim) -> str:
    match claim:
        case claims.OverlapFates(overlap, fates, rays):
            of_fates = _about_inequalities(claims.Coefficients(fates, rays))
            return f"{_about_inequalities(overlap)}, and {of_fates}"
        case claims.SeparatedRows(()) | claims.Overlap(()):
            return "the data overlaps: none of the inequalities can be strict"
        case claims.SeparatedRows(rows) | claims.Overlap(rows):
            return f"the data is separated: exactly {len(rows):,} of the inequalities can be strict"
        case claims.Coefficients(fates):
            return (
                f"the coefficients' fates are {listing((each.fate for each in fates), len(fates))}"
            )
    return "the inequalities cannot all be strict"
