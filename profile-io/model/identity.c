/* The spelling of identities and section names.  Stored profiles and linker scripts depend on it.

   One source function can have many symbols, and two source functions can have the same one.  A
   static function `step` in src/util.c has the identity "src/util.c;step", which tells it from a
   `step` in another file.  GCC may emit it as "step.isra.0", "step.part.0.cold" or
   "step.lto_priv.1", and all of those count towards that one identity.  The stem of the section for
   "step.isra.0" is "step.hXXXXXXXX.isra.0", where the Xs are a hash of the path.

   Only known suffixes are stripped, and only if they reach to the end of the name.  So "f.cold" is
   f, but "f.resolver" and "f.cold.resolver" are functions of their own. */
#include "model/identity.h"

#include "support/memory.h"

#include <ctype.h>
#include <endian.h>
#include <inttypes.h>
#include <md5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t hl_guid(struct hl_text identity)
{
    MD5_CTX context;
    uint64_t digest[MD5_DIGEST_LENGTH / sizeof(uint64_t)];
    MD5Init(&context);
    MD5Update(&context, (const uint8_t *)identity.start, identity.length);
    MD5Final((uint8_t *)digest, &context);
    return le64toh(digest[0]);
}

struct hl_text hl_identity_path(struct hl_text identity)
{
    struct hl_text path = {identity.start, 0};
    hl_text_take_until(&identity, ";", &path);
    return path;
}

struct hl_text hl_identity_name(struct hl_text identity)
{
    struct hl_text path;
    hl_text_take_until(&identity, ";", &path);
    return identity;
}

/* Consumes one suffix, such as ".isra.0". */
static bool take_clone_suffix(struct hl_text *text)
{
    static const char *const kinds[] = {".cold",     ".part",       ".isra", ".constprop",
                                        ".lto_priv", ".localalias", ".llvm", ".__uniq"};
    for (size_t i = 0; i < HL_LENGTH(kinds); i++) {
        if (!hl_text_take_prefix(text, kinds[i]))
            continue;
        while (text->length > 1 && text->start[0] == '.' && isdigit((unsigned char)text->start[1]))
            do
                text->start++, text->length--;
            while (text->length && isdigit((unsigned char)text->start[0]));
        return true;
    }
    return false;
}

struct hl_text hl_strip_clone_suffixes(struct hl_text name)
{
    for (size_t length = 1; length < name.length; length++) {
        if (name.start[length] != '.')
            continue;
        struct hl_text rest = {name.start + length, name.length - length};
        while (take_clone_suffix(&rest))
            if (rest.length == 0)
                return (struct hl_text){name.start, length};
        if (rest.start > name.start + length)
            length = rest.start - name.start - 1;
    }
    return name;
}

struct hl_text hl_bare_name(struct hl_text identity)
{
    return hl_strip_clone_suffixes(hl_identity_name(identity));
}

bool hl_is_split_part(const char *identity)
{
    struct hl_text bare = hl_bare_name(hl_text_of(identity));
    return strstr(bare.start + bare.length, ".part");
}

char *hl_source_function(const char *identity)
{
    struct hl_text bare = hl_identity_name(hl_text_of(identity));
    char *name = hl_copy_text(bare.start, bare.length);
    for (char *at = name; !strncmp(name, "_ZN", 3) && *at;) {
        size_t length = 1;
        if (isdigit((unsigned char)*at))
            length = strtoul(at, &at, 10);
        else if ((*at == 'C' || *at == 'D') && isdigit((unsigned char)at[1]))
            at[length++] = '2';
        at += strnlen(at, length);
    }
    return name;
}

char *hl_identity_escape_path(const char *file)
{
    char *path = HL_NEW(char, 3 * strlen(file) + sizeof "./");
    char *end = path;
    if (*file && strchr("0123456789#! ", *file))
        end = stpcpy(end, "./");
    for (const unsigned char *c = (const unsigned char *)file; *c; c++)
        if (*c < ' ' || strchr("%,;:@'\"[]\\", *c))
            end += sprintf(end, "%%%02X", *c);
        else
            *end++ = (char)*c;
    return path;
}

char *hl_identity_unescape_path(const char *path)
{
    char *plain = hl_format("%s", path), *end = plain;
    for (uint64_t code; *path; path++)
        if (*path == '%' && isxdigit((unsigned char)path[1]) && isxdigit((unsigned char)path[2]) &&
            hl_text_take_hex(&(struct hl_text){path + 1, 2}, &code)) {
            *end++ = (char)code;
            path += 2;
        } else {
            *end++ = *path;
        }
    *end = '\0';
    return plain;
}

char *hl_section_stem(struct hl_text path, struct hl_text symbol)
{
    struct hl_text name = hl_strip_clone_suffixes(symbol);
    struct hl_text rest = {name.start + name.length, symbol.length - name.length};
    char *stem = HL_NEW(char, symbol.length + sizeof ".h12345678");
    char *end = mempcpy(stem, name.start, name.length);
    if (path.length)
        end += sprintf(end, ".h%08" PRIx32, (uint32_t)hl_guid(path));
    for (struct hl_text suffix = rest; take_clone_suffix(&rest); suffix = rest)
        if (!hl_text_take_prefix(&suffix, ".lto_priv"))
            end = mempcpy(end, suffix.start, suffix.length - rest.length);
    return stem;
}
