// Measured: expression trees, shortest paths, word counts and matrices.
uint seed = 7;

int roll(int sides)
{
    seed ^= seed << 13;
    seed ^= seed >> 17;
    seed ^= seed << 5;
    return (seed >> 4) % sides;
}

funcdef int Operator(int, int);

int add(int a, int b) { return (a + b) % 10007; }
int multiply(int a, int b) { return a * b % 10007; }

class Node
{
    int value(int x) { return x; }
}

class Pair : Node
{
    Node@ left, right;
    Operator@ combine;

    int value(int x) override { return combine(left.value(x), right.value(x + 1)); }
}

Node@ grow(int depth)
{
    if (depth == 0 || roll(12) == 0)
        return Node();
    Pair pair;
    @pair.left = grow(depth - 1);
    @pair.right = grow(depth - 1);
    @pair.combine = roll(2) == 0 ? @add : @multiply;
    return pair;
}

int farthest(int side)
{
    array<int> distance(side * side, -1), queue = {0};
    array<int> steps = {1, -1, side, -side};
    distance[0] = 0;
    for (uint next = 0; next < queue.length(); next++)
        for (int i = 0; i < 4; i++) {
            int to = queue[next] + steps[i];
            if (to >= 0 && to < side * side && distance[to] < 0 && to % 7 != 3) {
                distance[to] = distance[queue[next]] + 1;
                queue.insertLast(to);
            }
        }
    return distance[queue[queue.length() - 1]];
}

int distinct_words(int count)
{
    dictionary seen;
    string letters = "etaoinshr";
    for (int i = 0; i < count; i++) {
        string word;
        for (int left = 2 + roll(3); left > 0; left--)
            word += letters.substr(roll(9), 1);
        seen[word] = seen.exists(word) ? int(seen[word]) + 1 : 1;
    }
    return seen.getSize();
}

double trace_of_square(int size)
{
    array<array<double>> matrix(size, array<double>(size));
    for (int i = 0; i < size * size; i++)
        matrix[i / size][i % size] = roll(8) / 4.0;
    double sum = 0;
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++)
            sum += matrix[i][j] * matrix[j][i];
    return sum;
}

int main()
{
    int64 total = 0;
    for (int round = 0; round < 60; round++) {
        Node@ tree = grow(11);
        for (int x = 0; x < 10; x++)
            total += tree.value(x);
        total += farthest(90) + distinct_words(4000) + int(trace_of_square(100));
    }
    print("" + total + "\n");
    return 0;
}
