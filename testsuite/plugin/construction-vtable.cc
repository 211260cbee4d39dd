// A virtual call from a destructor reaches the method of a base that is never an object by itself.
// Left to itself, GCC takes the call for unreachable once `close` is cloned or inlined.
// { dg-do run }
// { dg-train "" }
// { dg-also-with "-flto" }
volatile int state, closed;

struct Resource {
};

struct Stream : virtual Resource {
    int position = 0;
    virtual int layer() { return 1; }
    void close(int reason);
    virtual ~Stream() { close(state); }
};

void Stream::close(int reason)
{
    closed = closed + layer();
    for (int i = 0; i < 8; i++)
        state = state * reason;
    state = state * reason, state = state * reason, state = state * reason;
    state = state * reason, state = state * reason, state = state * reason;
}

struct Pipe : Stream {
    int layer() override { return 2; }
};

__attribute__((noipa)) void close_any(Stream *stream)
{
    if (stream)
        stream->close(0);
}

int main()
{
    for (int i = 0; i < 10000; i++)
        Pipe pipe;
    close_any(nullptr);
    return closed != 10000;
}
