# Stock GCC with a section per function: the code that `probes` must not change.
final -ffunction-sections
