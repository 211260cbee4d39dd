# The compressors' inputs are two source trees: C with HTML and XML, and Haskell with documents in
# many formats.

# source_trees N: writes each tree as one file, `training` and `measured`, and every Nth of its files
# as NAME.part.
source_trees() {
    local name
    fetch libxml2 training.tree
    fetch pandoc measured.tree
    for name in training measured; do
        find $name.tree -type f | sort | xargs -d '\n' cat >$name
        find $name.tree -type f | sort | split -n "r/1/$1" | xargs -d '\n' cat >$name.part
        rm -r $name.tree
    done
}
