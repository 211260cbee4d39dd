# For `exact`: one record for each function, as `hotline merge --flatten` makes.
exact_profile
derive training/counts-flat training/counts merge --flatten "$PROFILE"
exact_profile() {
    PROFILE=$WORK/training/counts-flat/profile
}
