# For `sampled`: its build is made with probes too, and recorded for recount=.
RECOUNT=1
