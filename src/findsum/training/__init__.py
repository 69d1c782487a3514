"""The stages of a training run, around the loop in `findsum.train`."""
