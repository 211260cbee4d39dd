// Templates, constructors and virtual functions with the same code, and a thunk.
static volatile int sink, never, ten = 10;
#define KEPT __attribute__((noinline))

template <class T> inline __attribute__((always_inline)) void scan(T *, int limit)
{
    for (int i = 0; i < limit; i++)
        sink += i * 3;
}

namespace
{
template <class T> struct Box {
    KEPT explicit Box(int limit)
    {
        for (int i = 0; i < limit; i++)
            sink += i * 5;
    }
};
}

template <class T> KEPT static void visit(T *item, int limit) { scan(item, limit); }

struct First { virtual void one(int) {} };
struct Second { virtual void two(int) {} };
struct Both : First, Second {
    void two(int limit) override
    {
        for (int i = 0; i < limit; i++)
            sink += i * 7;
    }
};
Both both;
Second *volatile second = &both;
void *volatile nothing;

extern "C" int work()
{
    for (int i = 0; i < 20; i++) {
        if (never) {
            visit(static_cast<char *>(nothing), ten);
            Box<char> box(ten);
        }
        visit(static_cast<long *>(nothing), ten);
        Box<long> box(ten);
        second->two(ten);
    }
    return 0;
}
