// A call of leaf() in each kind of C++ function that has a name of its own kind.
volatile int sink;

int leaf(int x)
{
    sink = x;
    return x * 3;
}

namespace shop
{
struct Box {
    int held;
    Box(int x);
    ~Box();
    int get() const;
    int operator()(int x);
    bool operator<(int x);
    operator long();
};

Box::Box(int x)
{
    held = leaf(x);
}

Box::~Box()
{
    leaf(held);
}

int Box::get() const
{
    return leaf(held);
}

// The compilers count the lines of this one differently, and the columns of any call.
// clang-format off
int Box::
operator()(int x)
{
    return leaf(x) + leaf(leaf(0));
}
// clang-format on

bool Box::operator<(int x)
{
    return leaf(x) < held;
}

Box::operator long()
{
    return get();
}

int price(int x)
{
    return leaf(x) + 1;
}

int price(long x)
{
    return leaf(x) + 2;
}
} // namespace shop

template <char Mark> static int marked(int x)
{
    return leaf(x) + Mark;
}

template <class Function> int apply(Function function, int x)
{
    return function(x);
}

template <class Function> int forward(Function function, int x)
{
    return apply(function, x);
}

extern "C" int through_pointer(int x)
{
    return forward(leaf, x);
}

extern "C" int everything(int x)
{
    shop::Box box(x);
    auto first = [x](int y) {
        int tripled = leaf(y);
        return tripled + x;
    };
    auto second = [x](int y) {
        int tripled = leaf(y);
        return tripled - x;
    };
    int sum = box(x) + (box < x) + long(box);
    sum += shop::price(x) + shop::price(long(x)) + marked<'a'>(x);
    return sum + apply(first, x) + second(x);
}

int main()
{
    return everything(1) + through_pointer(1) != 130;
}
