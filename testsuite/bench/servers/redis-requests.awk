# Prints `requests` commands in Redis's protocol, drawn with `seed`, and then QUIT.  They are those
# of a web application: a cache, counters, sessions in hashes, queues, sets of tags and rankings.
# The generator is our own, so that every awk gives the same stream.

function below(limit) {
    seed = seed * 16807 % 2147483647
    return seed % limit
}

# Keys with small numbers are the more popular.
function key(kind, count) {
    return kind ":" below(1 + below(count))
}

function value() {
    return substr("the-quick-brown-fox-jumps-over-the-lazy-dog-" below(100000), 1 + below(40))
}

function send(command,    count, words, i) {
    count = split(command, words)
    printf "*%d\r\n", count
    for (i = 1; i <= count; i++)
        printf "$%d\r\n%s\r\n", length(words[i]), words[i]
}

function draw(n,    queue) {
    queue = key("queue", 20)
    if (n < 25) send("GET " key("page", 5000))
    else if (n < 33) send("SET " key("page", 5000) " " value())
    else if (n < 37) send("SET " key("token", 2000) " " value() " EX 3600")
    else if (n < 41) send("MGET " key("page", 5000) " " key("token", 2000) " " key("page", 5000))
    else if (n < 43) send("DEL " key("page", 5000))
    else if (n < 51) send("INCRBY " key("hits", 1000) " " below(10))
    else if (n < 58) send("HSET " key("session", 1000) " " key("field", 12) " " value())
    else if (n < 66) send("HGET " key("session", 1000) " " key("field", 12))
    else if (n < 68) send("HGETALL " key("session", 1000))
    else if (n < 73) send("LPUSH " queue " " value())
    else if (n < 79) send("RPOP " queue)
    else if (n < 81) send("LRANGE " queue " 0 9")
    else if (n < 85) send("SADD " key("tags", 200) " " key("tag", 300))
    else if (n < 90) send("SISMEMBER " key("tags", 200) " " key("tag", 300))
    else if (n < 95) send("ZADD " key("ranking", 10) " " below(10000) " " key("player", 1000))
    else if (n < 98) send("ZRANK " key("ranking", 10) " " key("player", 1000))
    else send("ZRANGE " key("ranking", 10) " 0 9")
}

BEGIN {
    while (requests-- > 0)
        draw(below(100))
    send("QUIT")
}
