#include "support/json.h"

void hl_json_put_string(FILE *stream, const char *text)
{
    putc('"', stream);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c < ' ' || *c == '"' || *c == '\\' || *c == '<')
            fprintf(stream, "\\u%04x", *c);
        else
            putc(*c, stream);
    putc('"', stream);
}
