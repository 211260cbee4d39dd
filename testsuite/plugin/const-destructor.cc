// A virtual call from a destructor goes to the base, even if the derived destructor's offline copy
// turns out to do nothing.  Left to itself, GCC calls the derived method from the inlined copy.
// { dg-do run }
// { dg-options "-O2 -fno-early-inlining" }
// { dg-train "" }
// { dg-also-with "-flto" }
struct Resource {
};

struct Stream : virtual Resource {
    int position;
    virtual void flush() {}
    void close() { flush(); }
    virtual ~Stream() { close(); }
};

struct Pipe : Stream {
    void flush() override { __builtin_abort(); }
};

int main()
{
    Pipe pipe;
}
