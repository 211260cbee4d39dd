# The build that is sampled: it should not differ from `sections` at all.
final_with_plugin probes
