# shellcheck shell=bash disable=SC2086
# Replay into and through thunks: of multiple and virtual inheritance, and of covariant returns.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"

cat >app.cc <<'EOF'
#include <cstdio>
struct Named { long name = 3; virtual ~Named() {} };
struct Sized { int size = 4; virtual int area(int) = 0; virtual Sized *larger() = 0; virtual ~Sized() {} };
struct Shared { int uses = 0; virtual int use(int) = 0; };
struct Box : Named, Sized, virtual Shared {
    int area(int side) override { if (side % 97 == 0) throw *this; return side * size; }
    Box *larger() override { size = size % 7 + 1; return this; }
    int use(int times) override { if (times % 89 == 0) throw times; return uses += int(name); }
};
Box box;
Sized *volatile sized = &box;
Shared *volatile shared = &box;
int main()
{
    long sum = 0;
    for (int i = 1; i < 20000; i++)
        try { sum += sized->larger()->area(i); sum += shared->use(i); } catch (...) { sum++; }
    std::printf("%ld\n", sum);
}
EOF
compiler=$GXX
train app.cc
for flags in "" -flto "-flto -flto-partition=max"; do
    rm -rf recorded
    with "profile=app.prof remarks=recorded" $flags app.cc -o app 2>/dev/null
    expect_match "$flags: a method is inlined into its thunk" "inlined into '_ZT[hvc]" "$(cat recorded/*)"
    for fallback in original never always; do
        with "replay=recorded replay-scope=module replay-fallback=$fallback" $flags app.cc -o app 2>/dev/null
        expect_equal "$flags: replayed with fallback $fallback" "$(<trained.out)" "$(./app)"
    done
done

# In the thunk, GCC has to know that the object is being destroyed and is of no derived class.
cat >destroyed.cc <<'EOF'
#include <cstdio>
volatile int closed;
struct Layered { int depth; virtual int layer() { return 1; } void close() { closed = closed * 10 + layer(); } ~Layered() { close(); } };
struct Buffered : virtual Layered { int filled; int layer() override { return 2; } ~Buffered() { close(); } };
struct Owned { int owner; virtual ~Owned() {} };
struct Pipe : Buffered, Owned { int end; int layer() override { return 3; } ~Pipe() override; };
struct Socket : Pipe { long address[4]; int layer() override { return 4; } };
Pipe::~Pipe() {}
int main()
{
    Owned *volatile owned[] = {new Pipe, new Socket};
    delete owned[0];
    delete owned[1];
    std::printf("%d\n", closed);
}
EOF
echo "absent inlined into main at callsite main:1" >none.remarks
for flags in "" -flto; do
    with "replay=none.remarks replay-scope=module replay-fallback=always" -fno-early-inlining $flags \
        destroyed.cc -o destroyed 2>/dev/null
    expect_equal "$flags: a destructor in its thunk calls its bases' methods" 2121 "$(./destroyed)"
done
