// A value survives an assignment that throws, however late its constructor is inlined.  Left to
// itself, GCC 12 deletes the first store.
// { dg-do run }
// { dg-train "" }
// { dg-also-with "-flto" }
struct Span {
    int first = 3, last = 8;
};

struct Reader {
    Span span;
    __attribute__((noinline)) Reader() {}
};

__attribute__((noipa)) Reader next_reader()
{
    throw 0;
}

int main()
{
    Reader reader;
    try {
        reader = next_reader();
    } catch (int) {
        return reader.span.last != 8;
    }
    return 2;
}
