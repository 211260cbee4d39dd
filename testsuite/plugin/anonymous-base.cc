// A virtual call from a constructor goes to the base, also in an anonymous namespace.  Left to
// itself, GCC overlooks the methods of a base that only a construction vtable names.
// { dg-do run }
// { dg-train "" }
// { dg-also-with "-flto" }
// { dg-also-with "-fPIC -fno-semantic-interposition" }
volatile int opened = 1, closed = 1;

// Under -flto, the link makes a function that calls these two.
__attribute__((constructor)) void reset_opened()
{
    opened = 0;
}

__attribute__((constructor)) void reset_closed()
{
    closed = 0;
}

struct Resource {
    virtual int handle();
};

int Resource::handle()
{
    return 0;
}

namespace
{
struct Private {
};

struct Stream : Private, virtual Resource {
    int position = 0;
    virtual int layer() { return 1; }
    __attribute__((noipa)) void open() { opened = opened + layer(); }
    Stream() { open(); }
};

struct Pipe : Stream {
    int layer() override { return 2; }
};
} // namespace

int main()
{
    for (int i = 0; i < 1000; i++)
        Pipe pipe;
    return opened != 1000;
}
