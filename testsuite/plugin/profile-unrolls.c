/* The feedback optimisations apply to hot code, and only there. */
/* { dg-train "" } */
/* { dg-options "-fopt-info-loop-optimized=loops.txt" } */
int data[1000];

__attribute__((noipa)) unsigned hot(int count)
{
    unsigned hash = 0;
    for (int i = 0; i < count; i++)
        hash = hash * 31 + data[i];
    return hash;
}

__attribute__((noipa)) unsigned cold(int count)
{
    unsigned hash = 0;
    for (int i = 0; i < count; i++)
        hash = hash * 37 + data[i];
    return hash;
}

int main(void)
{
    return (int)hot(1000);
}

/* { dg-final { scan-file loops.txt {:9:.*loop unrolled} } } */
/* { dg-final { scan-file-times loops.txt {unrolled} 1 } } */
