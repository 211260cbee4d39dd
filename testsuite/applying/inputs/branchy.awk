# Writes a C program, chosen by `seed`, that is full of small branches and prints a checksum.  Many of
# its conditions are all that keeps it from a null pointer, an unmapped or read-only page, a division
# by zero, an overflow or a floating-point exception.

function below(n) { return int(rand() * n) }
function one_of(words,    list) { return list[1 + below(split(words, list))] }
function variable() { return one_of("a b c d a b c d small wide") }
function place() {
    return one_of("s->byte s->word s->wide s->bits s->part.low s->part.high global local.word " \
                  "local.part.low table[a&7] table[b&7] scratch[c&3] s->list[d&3] own")
}

function value(depth,    kind) {
    kind = below(depth > 1 ? 4 : 9)
    if (kind < 2) return variable()
    if (kind == 2) return below(300) "u"
    if (kind == 3) return "(unsigned)" place()
    if (kind == 4) return "(" value(depth + 1) " >> (" variable() " & 15))"
    return "((unsigned)" value(depth + 1) " " one_of("+ - * ^ & |") " " value(depth + 1) ")"
}

function condition(depth,    kind) {
    kind = below(depth > 1 ? 6 : 9)
    if (kind < 2) return "(" value(1) " & " one_of("1 2 4 3") ")"
    if (kind == 2) return value(1) " " one_of("< <= > >=") " " value(1)
    if (kind == 3) return "(p && *p & 1)"
    if (kind == 4) return "(n < 4 && edge[n] & 2)"
    if (kind == 5) return one_of("real<0.5 !(real>=0.25) real==0 flag !flag number<0")
    return "(" condition(depth + 1) " " one_of("&& ||") " " condition(depth + 1) ")"
}

function statement(depth, in_loop,    kind, i, text) {
    kind = below(depth > 2 ? 14 : 24)
    if (kind < 4) return variable() " = " value(0) ";"
    if (kind < 6) return place() " = " value(0) ";"
    if (kind == 6) return "if (p) " one_of("*p+=a; b^=*p; *p=c;")
    if (kind == 7) return "if (n < 4) " one_of("edge[n]=b; c+=edge[n];")
    if (kind == 8) return one_of("if(may_write)*page=a; if(b&7)d/=b&7; if(c)d+=__builtin_clz(c); " \
                                 "__builtin_prefetch(p); flag=a&1; p=a&2?&table[b&7]:0;")
    if (kind == 9) return one_of("if(number<1000&&number>-1000)number*=99999;else{number/=77777;} " \
                                 "if(number!=INT_MAX)number++; if(number>0)a+=number+1u>5;")
    if (kind == 10) return one_of("if(real!=0)real=1/real; real=a&4?real:0.25; if(b&1)real=c&3; " \
                                  "real=d&1?1e30:real; if(real<9)a+=(int)real;")
    if (kind == 11) return one_of("local=*s; *s=local; s->part=local.part; local.part=make(a); " \
                                  "s->part=make(b); memmove(s->list,s->list+1,12);")
    if (kind == 12 && below(2))
        return one_of("memcpy(wall->bytes+(b&63),big, memmove(wall->bytes+(a&15),wall->bytes+9, " \
                      "memset(wall->bytes+(b&63),c, memset(big,0,") one_of("d%70 n c&31 d%9+8") ");"
    if (kind == 12) return one_of("memset(big,0,sizeof(big)); memset(big+1,0,131); " \
                                  "*wall=(Wall){0}; big[a&63]=b; wall->bytes[c&127]=d;")
    if (kind == 13) return "if (" condition(1) ") " \
                           (in_loop && below(3) ? one_of("break; continue;") : "goto out;")
    if (kind < 18) return "if (" condition(0) ") " block(depth, in_loop)
    if (kind < 22) return "if (" condition(0) ") " block(depth, in_loop) " else " block(depth, in_loop)
    if (kind == 22) return "for (int i = 0; i < 1 + (int)(n & 3); i++) " block(depth, 1)
    text = "for (int i = 0; i < 9; i++) switch (" one_of("(a+i)&15 (int)(b+i)%9 (small+i)&7") ") {"
    for (i = -2; i < 9; i++)
        text = text " case " (i == 8 ? "8 ... 11" : i) ": " statement(3, 1) (below(5) ? " break;" : "")
    return text " }"
}

function block(depth, in_loop,    text, left) {
    for (left = 1 + below(2); left; left--)
        text = text " " statement(depth + 1, in_loop)
    return "{" text " }"
}

# GCC makes two loops of this, if its arms are small enough.
function search() {
    return "{ unsigned low = 0, high = 9 + n; while (high > low + 1) { unsigned m = (low + high) / 2;" \
           " if ((table[m & 7] + m * a) % 16 <= (b & 15)) { low = m" one_of("; ; +1; ;c+=m; ;own=m;") \
           " } else { high = m" one_of("; ; -1; ;d^=low; ;if(m==b)break;") " } } a += low; b ^= high; }"
}

BEGIN {
    srand(seed)
    functions = 24
    print "#include <fenv.h>\n#include <limits.h>\n#include <stdio.h>\n#include <string.h>"
    print "#include <sys/mman.h>"
    print "typedef struct { unsigned short low; unsigned high; long whole; } Part;"
    print "typedef struct { unsigned char byte; unsigned word, bits : 5; unsigned long wide;"
    print "                 Part part; unsigned list[4]; } State;"
    print "typedef struct { unsigned char bytes[203]; } Wall;"
    print "unsigned global, table[8], big[64], *edge, *page;\nstatic unsigned own;\nWall *wall;"
    print "__attribute__((noipa)) Part make(unsigned x) { return (Part){x, x * 3, x}; }"
    for (f = 0; f < functions; f++) {
        print "__attribute__((noipa)) unsigned long f" f "(State *s, unsigned *p, unsigned a, " \
              "unsigned b, unsigned n, int number, double real, _Bool may_write) {"
        print "unsigned c = a >> 7, d = b >> 5, scratch[4] = {1, 2, 3, 4}; unsigned char small = a;"
        print "unsigned long wide = b; _Bool flag = b & 64; State local = *s;"
        for (left = 2 + below(4); left; left--)
            print below(6) ? statement(0, 0) : search()
        print "out: return a + 3 * b + 5 * c + 7 * d + small + wide + flag + (unsigned)number +" \
              " (real > 0.3) + local.word + local.part.high + scratch[n & 3]; }"
    }
    print "int main(void) {\nstatic State state; unsigned long sum = 0, random = 1;"
    print "char *pages = mmap(0, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);"
    print "mprotect(pages, 1 << 16, PROT_READ | PROT_WRITE);"
    print "mprotect(pages + (1 << 17), 1 << 16, PROT_READ);"
    print "edge = (unsigned *)(pages + (1 << 16)) - 4; wall = (Wall *)(pages + 1);"
    print "for (int round = 0; round < 3000; round++) {"
    for (f = 0; f < functions; f++) {
        print "random = random * 6364136223846793005 + 1442695040888963407;"
        print "page = (unsigned *)(pages + (random >> 63 ? 1024 : 1 << 17)); feclearexcept(FE_ALL_EXCEPT);"
        print "sum = sum * 31 + f" f "(&state, random >> 62 & 1 ? &global : 0, random >> 20, random >> 33, " \
              "random >> 59 & 7, random >> 58 & 1 ? INT_MAX : (int)(random >> 25) >> 20, " \
              "(random >> 56 & 3) / 4.0, random >> 63);"
        print "sum += !!fetestexcept(FE_DIVBYZERO | FE_INVALID) + global + own + table[round & 7] + big[round & 63] +" \
              " wall->bytes[round % 203] + edge[round & 3] + state.byte + state.word + state.bits +" \
              " state.wide + state.part.low + state.part.high + state.list[round & 3];"
    }
    print "}\nprintf(\"%lu\\n\", sum); }"
}
