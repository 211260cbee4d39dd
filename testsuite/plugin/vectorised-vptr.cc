// A virtual call from a destructor goes to the base, also when the stores of the vtable pointers
// before it have become one vector store.
// { dg-do run }
// { dg-options "-O2 -fno-early-inlining" }
// { dg-train "" }
volatile int closed;

struct Layered {
    virtual int layer() { return 0; }
};

struct Buffered : virtual Layered {
    int filled;
};

struct Stream : Buffered {
    int position;
    int layer() override { return 1; }
    void flush() { closed = closed + layer(); }
    void close() { flush(); }
    ~Stream() { close(); }
};

struct Pipe : virtual Stream {
    int layer() override { return 2; }
    virtual ~Pipe();
};

__attribute__((noinline)) Pipe::~Pipe() {}

int main()
{
    for (int i = 0; i < 1000; i++)
        Pipe pipe;
    return closed != 1000;
}
