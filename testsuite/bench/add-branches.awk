# Given a list of function names and then a source file, prints the file with a comment line first
# and a branch at the top of each listed function.  It names the edited ones on standard error.
# A definition is taken to be an unindented line with "NAME(", and then "{" before any ";".

NR == FNR {
    chosen[$0]
    next
}

FNR == 1 { print "/* Edited after training. */" }

/^[A-Za-z_]/ && match($0, /[A-Za-z_0-9]+ ?\(/) {
    name = substr($0, RSTART, RLENGTH - 1)
    sub(/ $/, "", name)
    if (name in chosen)
        pending = name
}

pending && /^[^{]*;/ { pending = "" }

pending && sub(/\{/, "{ { int edit = 0; __asm__(\"\" : \"+r\"(edit)); if (edit) __builtin_abort(); }") {
    print pending > "/dev/stderr"
    pending = ""
}

{ print }
