# Builds with -Werror from sources that have changed since training: a comment line at the top of
# every file, and a branch at the top of every tenth hot function and of the main loop.  To see how
# much of the gain is kept, compare with o2+stale, which has the same edits.

edit_sources() {
    cp -a --reflink=auto "$WORK/source/tree" tree
    {
        awk -f "$BENCH/hot-functions.awk" "$PROFILE" | awk 'NR % 10 == 1' | c++filt -p |
            sed -E ':again; s/<[^<>]*>//; t again; s/.*:://'
        echo "$MAIN_LOOP"
    } | sort -u >chosen
    cd tree || return
    local file
    # shellcheck disable=SC2086 # a list of words
    find $EDITABLE -name '*.[ch]' -o -name '*.cc' | while read -r file; do
        awk -f "$BENCH/add-branches.awk" ../chosen "$file" >../file 2>>../edited
        touch -r "$file" ../file
        mv ../file "$file"
    done
    grep -q "^$MAIN_LOOP" ../edited
}

exact_profile
step training/stale-source "$(key_of source; digest "$PROFILE" "$BENCH"/*.awk)" edit_sources
say "$PROGRAM: $(wc -l <"$WORK/training/stale-source/edited") function bodies have a new branch"
SOURCE=training/stale-source
EXTRA_FLAGS+=' -Werror'
