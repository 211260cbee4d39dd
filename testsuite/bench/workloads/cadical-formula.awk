# Usage: awk -f cadical-formula.awk random VARIABLES CLAUSES SEED
#                                   colour VERTICES EDGES SEED
#                                   factor BITS NUMBER
#
# Prints a formula: random 3-SAT, five colours for a random graph, or two factors of a number.

function roll(sides) {
    seed = seed * 16807 % 2147483647
    return seed % sides
}

function clause(literals) {
    clauses[++count] = literals " 0"
}

function literal() {
    return (roll(2) ? "-" : "") (1 + roll(variables))
}

function random(size, total) {
    variables = size
    while (count < total)
        clause(literal() " " literal() " " literal())
}

function colour(vertices, edges,    a, b, i) {
    variables = 5 * vertices
    for (a = 0; a < variables; a += 5)
        clause((a + 1) " " (a + 2) " " (a + 3) " " (a + 4) " " (a + 5))
    while (edges-- > 0) {
        a = roll(vertices)
        b = (a + 1 + roll(vertices - 1)) % vertices
        for (i = 1; i <= 5; i++)
            clause((-5 * a - i) " " (-5 * b - i))
    }
}

function both(a, b) {
    variables++
    clause((-variables) " " a)
    clause((-variables) " " b)
    clause(variables " " (-a) " " (-b))
    return variables
}

function either(a, b) {
    return -both(-a, -b)
}

function differ(a, b,    some) {
    some = either(a, b)
    return both(some, -both(a, b))
}

# The factors are the first variables, and the next is always false.
function factor(bits, number,    zero, sum, carry, term, half, i, j) {
    zero = variables = 2 * bits + 1
    clause(-zero)
    for (i = 0; i < bits; i++) {
        carry = zero
        for (j = 0; j < bits; j++) {
            term = both(1 + i, 1 + bits + j)
            half = differ(term, i ? sum[i + j] : zero)
            sum[i + j] = differ(half, carry)
            term = both(term, -half)
            carry = either(term, both(half, carry))
        }
        sum[i + bits] = carry
    }
    for (i = 0; i < 2 * bits; i++)
        clause(int(number / 2 ^ i) % 2 ? sum[i] : -sum[i])
}

BEGIN {
    seed = ARGV[4]
    if (ARGV[1] == "random")
        random(ARGV[2] + 0, ARGV[3] + 0)
    else if (ARGV[1] == "colour")
        colour(ARGV[2] + 0, ARGV[3] + 0)
    else
        factor(ARGV[2] + 0, ARGV[3] + 0)
    print "p cnf", variables, count
    for (i = 1; i <= count; i++)
        print clauses[i]
}
