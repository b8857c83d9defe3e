"""Learners for data that no weights separate: pocket, RCD (Li and Lin, 2007) and AdaBoost."""
