# What most people try first.
final -O3
