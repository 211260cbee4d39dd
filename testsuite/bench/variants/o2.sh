# The baseline.
final ''
