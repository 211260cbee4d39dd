#include "support/html.h"

#include <string.h>

void hl_html_put(FILE *stream, const char *text)
{
    for (; *text; text++)
        if (strchr("<>&\"'", *text))
            fprintf(stream, "&#%d;", *text);
        else
            putc(*text, stream);
}
