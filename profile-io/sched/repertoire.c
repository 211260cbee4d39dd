/* The built-in range of instructions, as C for GCC to compile.  Which instruction each expression
   becomes, and its class, is left to GCC; the tables only have to make it choose widely. */
#include "sched/forms.h"

/* Each expression is tried with each type.  In an expression, a, b and c have the type T, p points
   to one, and n is an int.  V(name) is the intrinsic of that name for T's width. */
struct family {
    const char *condition, *types, *expressions;
};

static const struct family families[] = {
    {"1", "int8_t;uint8_t;int16_t;uint16_t;int32_t;uint32_t;int64_t;uint64_t",
     "a + b;a - b;a & b;a | b;a ^ b;~a;-a;a * b;a / b;a & ~b;a + 1;a + 1000;a & 0x75;a | 0x75;"
     "a ^ 0x75;a * 1000;a * 5;a * 4 + b + 3;a + b + 3;a * 8;a << 5;a >> 5;a >> 1;a << n;a >> n;"
     "a < b ? b : c;a == b ? n : c;a < 100 ? b : c;a & b ? n : c;a < b;a - *p;a * b + *p;"
     "a * b & *p;a * b | *p;a * b ^ *p;(a - b) * *p;*p * 1000;*p = a;*p += a, b;"
     "(int8_t)a;(uint8_t)a;(int16_t)a;(uint16_t)a;"
     "(int32_t)a;*(int8_t *)p;*(uint8_t *)p;*(int16_t *)p;*(uint16_t *)p;*(int32_t *)p;"
     "*p ^= a, b"},
    {"1", "uint32_t;uint64_t",
     "a << 5 | a >> (BITS - 5);a << n | a >> (BITS - n);a >> n | a << (BITS - n);"
     "a << 5 | b >> (BITS - 5);a & (a - 1);a & -a;a ^ (a - 1);a | (T)1 << n;a & ~((T)1 << n);"
     "a ^ (T)1 << n;a >> n & 1 ? b : c;a + b + (b < c);a - b - (b < c)"},
    {"1", "uint32_t",
     "__builtin_popcount(a);__builtin_clz(a);__builtin_ctz(a);__builtin_bswap32(a);"
     "__builtin_bswap32(*p);_mm_crc32_u8(a, b);_mm_crc32_u16(a, b);_mm_crc32_u32(a, b)"},
    {"1", "uint64_t",
     "__builtin_popcountll(a);__builtin_clzll(a);__builtin_ctzll(a);__builtin_bswap64(a);"
     "__builtin_popcountll(*p);_mm_crc32_u64(a, b);(unsigned __int128)a * b >> 64;"
     "(__int128)(int64_t)a * (int64_t)b >> 64"},
    {"__BMI2__", "uint32_t", "_pdep_u32(a, b);_pext_u32(a, b);_bzhi_u32(a, b);__bextr_u32(a, b)"},
    {"__BMI2__", "uint64_t", "_pdep_u64(a, b);_pext_u64(a, b);_bzhi_u64(a, b);__bextr_u64(a, b)"},
    {"1", "float;double",
     "a + b;a - b;a * b;a / b;a < b ? a : b;a > b ? a : b;a * b + c;a * b - c;c - a * b;a + *p;n;"
     "(int)a;(long)a;*p = a;*(double *)p = a;*(float *)p = a;__builtin_sqrt(a);__builtin_sqrtf(a);"
     "__builtin_floor(a);__builtin_floorf(a)"},
    {"1", "FLOATS",
     "a + b;a - b;a * b;a / b;a * b + c;V(sqrt_ps)(a);V(rcp_ps)(a);V(rsqrt_ps)(a);V(min_ps)(a, b);"
     "V(max_ps)(a, b);V(and_ps)(a, b);V(andnot_ps)(a, b);V(or_ps)(a, b);V(xor_ps)(a, b);a < b;"
     "V(hadd_ps)(a, b);V(addsub_ps)(a, b);V(dp_ps)(a, b, 255);V(round_ps)(a, 1);"
     "V(shuffle_ps)(a, b, 27);V(unpacklo_ps)(a, b);V(unpackhi_ps)(a, b);V(blend_ps)(a, b, 5);"
     "V(blendv_ps)(a, b, c);V(movehdup_ps)(a);V(moveldup_ps)(a);V(cvtps_epi32)(a);"
     "V(cvttps_epi32)(a)"},
    {"1", "DOUBLES",
     "a + b;a - b;a * b;a / b;a * b + c;V(sqrt_pd)(a);V(min_pd)(a, b);V(max_pd)(a, b);"
     "V(and_pd)(a, b);V(or_pd)(a, b);V(xor_pd)(a, b);a < b;V(hadd_pd)(a, b);V(addsub_pd)(a, b);"
     "V(round_pd)(a, 1);V(shuffle_pd)(a, b, 1);V(unpacklo_pd)(a, b);V(unpackhi_pd)(a, b);"
     "V(blendv_pd)(a, b, c);V(movedup_pd)(a)"},
    {"1", "INTEGERS",
     "a & b;a | b;a ^ b;~a & b;*p;*p = a;V(add_epi8)(a, b);V(add_epi16)(a, b);V(add_epi32)(a, b);"
     "a + b;V(sub_epi8)(a, b);V(sub_epi16)(a, b);V(sub_epi32)(a, b);a - b;V(adds_epi8)(a, b);"
     "V(adds_epu16)(a, b);V(subs_epu8)(a, b);V(subs_epi16)(a, b);V(avg_epu8)(a, b);"
     "V(abs_epi8)(a);V(abs_epi32)(a);V(sign_epi16)(a, b);V(min_epi8)(a, b);V(min_epu8)(a, b);"
     "V(max_epi16)(a, b);V(max_epu32)(a, b);V(cmpeq_epi8)(a, b);V(cmpeq_epi32)(a, b);a == b;"
     "V(cmpgt_epi16)(a, b);V(cmpgt_epi32)(a, b);a > b;V(mullo_epi16)(a, b);V(mulhi_epi16)(a, b);"
     "V(mulhi_epu16)(a, b);V(mulhrs_epi16)(a, b);V(mullo_epi32)(a, b);V(mul_epi32)(a, b);"
     "V(mul_epu32)(a, b);V(madd_epi16)(a, b);V(maddubs_epi16)(a, b);V(sad_epu8)(a, b);"
     "V(mpsadbw_epu8)(a, b, 1);V(hadd_epi16)(a, b);V(hadd_epi32)(a, b);V(slli_epi16)(a, 3);"
     "V(slli_epi32)(a, 3);V(slli_epi64)(a, 3);V(srli_epi32)(a, 3);V(srli_epi64)(a, 3);"
     "V(srai_epi16)(a, 3);V(srai_epi32)(a, 3);V(shuffle_epi8)(a, b);V(shuffle_epi32)(a, 27);"
     "V(shufflelo_epi16)(a, 27);V(alignr_epi8)(a, b, 3);V(unpacklo_epi8)(a, b);"
     "V(unpackhi_epi16)(a, b);V(unpacklo_epi32)(a, b);V(unpackhi_epi64)(a, b);"
     "V(packs_epi16)(a, b);V(packus_epi32)(a, b);V(blend_epi16)(a, b, 5);V(blendv_epi8)(a, b, c);"
     "V(cvtepi32_ps)(a);*(int *)p = V(movemask_epi8)(a), a"},
    {"WIDTH == 128", "INTEGERS",
     "_mm_aesenc_si128(a, b);_mm_aesdec_si128(a, b);_mm_aesimc_si128(a);"
     "_mm_clmulepi64_si128(a, b, 0);_mm_minpos_epu16(a);_mm_sll_epi32(a, b);_mm_srli_si128(a, 3);"
     "_mm_cvtepi8_epi16(a);_mm_cvtepu16_epi32(a);_mm_cvtepi32_pd(a);_mm_insert_epi32(a, n, 1)"},
    {"WIDTH == 256", "INTEGERS",
     "V(sllv_epi32)(a, b);V(srlv_epi64)(a, b);V(srav_epi32)(a, b);V(permutevar8x32_epi32)(a, b);"
     "V(permute4x64_epi64)(a, 27);V(permute2x128_si256)(a, b, 33);V(blend_epi32)(a, b, 5);"
     "V(broadcastb_epi8)(V(castsi256_si128)(a));V(cvtepi8_epi16)(V(castsi256_si128)(a));"
     "V(inserti128_si256)(a, V(castsi256_si128)(b), 1)"},
};

/* The compiler is given WIDTH, the bits in a vector. */
static const char preamble[] =
    "#include <immintrin.h>\n"
    "#include <stdint.h>\n"
    "#define BITS (8 * (int)sizeof(T))\n"
    "typedef float FLOATS __attribute__((vector_size(WIDTH / 8)));\n"
    "typedef double DOUBLES __attribute__((vector_size(WIDTH / 8)));\n"
    "typedef long long INTEGERS __attribute__((vector_size(WIDTH / 8)));\n"
    "#if WIDTH == 256\n"
    "#define V(name) _mm256_##name\n"
    "#else\n"
    "#define V(name) _mm_##name\n"
    "#endif\n";

static bool take_item(struct hl_text *list, struct hl_text *item)
{
    if (hl_text_take_until(list, ";", item))
        return true;
    *item = *list;
    list->length = 0;
    return item->length > 0;
}

void hl_write_repertoire(FILE *stream)
{
    size_t number = 0;
    fputs(preamble, stream);
    for (const struct family *family = families; family < families + HL_LENGTH(families);
         family++) {
        fprintf(stream, "#if %s\n", family->condition);
        for (struct hl_text types = hl_text_of(family->types), type; take_item(&types, &type);) {
            fprintf(stream, "#define T %.*s\n", HL_TEXT_ARGUMENTS(type));
            for (struct hl_text rest = hl_text_of(family->expressions), one;
                 take_item(&rest, &one);)
                fprintf(stream, "T f%zu(T a, T b, T c, T *p, int n) { return (T)(%.*s); }\n",
                        number++, HL_TEXT_ARGUMENTS(one));
            fputs("#undef T\n", stream);
        }
        fputs("#endif\n", stream);
    }
}
