// A virtual call from a constructor goes to the base, also in an anonymous namespace.  Left to
// itself, GCC overlooks the methods of a base that only a construction vtable names.
// { dg-do run }
// { dg-train "" }
// { dg-also-with "-flto" }
volatile int opened;

namespace
{
struct Resource {
};

struct Stream : virtual Resource {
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
