# Lists what a BOLT YAML profile says, one fact a line, whoever laid it out.  Edges that never ran
# are left out, and those that are listed twice are summed.  Sort the result.
#
#   function NAME FID HASH EXEC EXTERN NBLOCKS
#   block NAME BID HASH EXEC EVENTS
#   succ NAME BID TARGET COUNT MISSES
#   calls NAME BID OFFSET FID DISC COUNT MISSES
#   order NAME BID succ|calls TARGET...         (offsets, for calls)

function end_edge(    key) {
    key = list == "succ" ? edge["bid"] : edge["off"] " " edge["fid"] " " (edge["disc"] + 0)
    key = list " " name " " block " " key
    if (edge["cnt"] > 0) {
        if (!(key in counts))
            order[name " " block " " list] = order[name " " block " " list] " " \
                (list == "succ" ? edge["bid"] : edge["off"])
        counts[key] += edge["cnt"]
        misses[key] += edge["mis"]
    }
    split("", edge)
}

function take(key, value) {
    if (in_edge)
        edge[key] = value
    else if (key == "name") {
        name = value
        block = ""
        functions[name]
    } else if (key == "bid") {
        block = value
        blocks[name " " block]
    } else
        facts[name (block == "" ? "" : " " block), key] = value
}

{
    gsub(/[][',]/, " ")
    gsub(/[{}]/, " & ")
    for (i = 1; i <= NF; i++) {
        if ($i == "{")
            in_edge = 1
        else if ($i == "}") {
            in_edge = 0
            end_edge()
        } else if ($i == "succ:" || $i == "calls:")
            list = substr($i, 1, length($i) - 1)
        else if ($i ~ /:$/)
            take(substr($i, 1, length($i) - 1), $(i + 1))
    }
}

END {
    for (f in functions)
        print "function", f, facts[f, "fid"], facts[f, "hash"], facts[f, "exec"],
            facts[f, "extern"] + 0, facts[f, "nblocks"]
    for (b in blocks)
        print "block", b, facts[b, "hash"], facts[b, "exec"] + 0, facts[b, "events"] + 0
    for (e in counts)
        printf "%s %.0f %.0f\n", e, counts[e], misses[e]
    for (o in order)
        print "order", o order[o]
}
