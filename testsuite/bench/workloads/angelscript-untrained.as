// What training leaves out: garbage with cycles, which only the collector can free.
class Link
{
    Link@ next, previous;
    int value;
}

Link@ ring(int size)
{
    Link first;
    Link@ last = first;
    for (int i = 1; i < size; i++) {
        Link link;
        link.value = i;
        @link.previous = last;
        @last.next = link;
        @last = link;
    }
    @last.next = first;
    @first.previous = last;
    return first;
}

int main()
{
    array<Link@> recent(50);
    int64 total = 0;
    for (int round = 0; round < 40000; round++) {
        Link@ link = ring(4 + round % 17);
        total += link.next.next.value + link.previous.value;
        @recent[round * 7 % 50] = link;
    }
    print("" + total + "\n");
    return 0;
}
