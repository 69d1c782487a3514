"""The trained summarizers: text only, CG, GCG and GC. They need the `train` extra."""
