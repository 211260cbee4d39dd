#include <immintrin.h>

__attribute__((noipa)) unsigned long mix(unsigned long a, unsigned long b)
{
    __asm__ volatile("nop");
    return _mm_crc32_u64(a * b, b) + _mm_popcnt_u64(b);
}

__attribute__((noipa, target("bmi2"))) unsigned long spread(unsigned long a, unsigned long b)
{
    return _pdep_u64(a, b);
}

int main(int argc, char **argv)
{
    unsigned long sum = 1;
    for (int i = 0; i < 1000; i++)
        sum = mix(sum, i);
    return argc > 5 ? spread(sum, sum) : 0;
}
