/* Text that goes into a web page. */
#ifndef HOTLINE_SUPPORT_HTML_H
#define HOTLINE_SUPPORT_HTML_H

#include <stdio.h>

/* Writes `text` so that it stays text, in an element or in a quoted attribute. */
void hl_html_put(FILE *stream, const char *text);

#endif
