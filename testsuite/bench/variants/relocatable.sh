# Probes, and the relocations that BOLT needs to move functions.
final_with_plugin probes -Wl,-q
