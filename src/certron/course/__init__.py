"""The course behind `certron course`. Its text and exercises are in docs/course.

Marking takes three processes, so that a student's code never runs beside the check that judges it:

    marking     keeps the time, and starts a new marker if one is lost
    _marker     runs the `checks` and tests `_by_contract`, calling the answers through `answers`
    _student    runs the student's file, and can send back nothing but plain data

The one exception is code that the prover has found pure, which it runs for a counterexample.
"""
