"""Learners that keep the errors few: RCD, pocket, a linear SVM, and AdaBoost over them."""
