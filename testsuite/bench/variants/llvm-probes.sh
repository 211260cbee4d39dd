# Probes under the section names that LLVM's tools know.
final_with_plugin 'probes probe-sections=llvm'
