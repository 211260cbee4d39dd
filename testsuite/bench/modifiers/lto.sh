# Link-time optimisation.  Counters are placed before it, so only samples are taken again.
EXTRA_FLAGS+=' -flto'
TRAINING_FLAGS=-flto
