"""The names of the ways to rank cells. The command line lists them without loading numpy."""

CLASSIFIERS = ("xgboost", "logistic", "svm", "adaboost")
FEATURE_SETS = ("report", "position", "phrases", "glove")
