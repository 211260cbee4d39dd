/* Text that goes into JSON. */
#ifndef HOTLINE_SUPPORT_JSON_H
#define HOTLINE_SUPPORT_JSON_H

#include <stdio.h>

/* Writes `text` as a string, which is also safe within a web page's script element. */
void hl_json_put_string(FILE *stream, const char *text);

#endif
