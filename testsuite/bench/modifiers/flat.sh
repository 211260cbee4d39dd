# For `exact`: one record for each function, as `hotline merge --flatten` makes.
FLATTEN=1
