// Keeping the vtable of a base does not make a program need the global operator delete.
// { dg-options "-O2 -fno-rtti -fno-exceptions" }
// { dg-hotline "instrument" }
volatile int opened;

namespace
{
struct Resource {
};

struct Stream : virtual Resource {
    __attribute__((noipa)) void open() { opened = 1; }
    Stream() { open(); }
    virtual ~Stream() {}
};

struct Pipe : Stream {
    static void operator delete(void *) {}
};
} // namespace

void use_pipe()
{
    Pipe pipe;
}

// { dg-final { scan-assembler "_ZTVN12_GLOBAL__N_16StreamE:" } }
// { dg-final { scan-assembler-not "_ZdlPv" } }
