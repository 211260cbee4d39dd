// A constructor of a virtual base is inlined at an offset that no derived class shares.  Left to
// itself, GCC looks for the base there in the derived classes, and crashes.
// { dg-do run }
// { dg-options "-O2 -fno-early-inlining" }
// { dg-train "" }
// { dg-also-with "-flto" }
struct Resource {
    int handle;
    virtual void release() {}
    virtual ~Resource() { release(); }
};

struct Buffered : virtual Resource {
    int filled;
};

struct Stream : Buffered {
    int position;
    virtual int layer() { return 1; }
    void check(int expected)
    {
        if (layer() != expected)
            __builtin_abort();
    }
    void open(int expected) { check(expected); }
    Stream() { open(1); }
};

struct Pipe : virtual Stream {
};

struct Timed {
    int timeout;
};

struct Socket : Pipe, Timed {
    int layer() override { return 2; }
};

struct File : Stream {
    int mode;
};

struct Entry {
    int number;
    Pipe pipe;
};

void open_all()
{
    for (int i = 0; i < 5000; i++)
        Entry entry;
    File file;
}

int main()
{
    open_all();
}
