/* Names as they fit a frame or a table. */
#ifndef HOTLINE_REPORT_SHORT_NAME_H
#define HOTLINE_REPORT_SHORT_NAME_H

/* The function's name with its scopes and clone suffixes, but without path, return type, template
   arguments or parameters: "std::vector::push_back".  The caller frees the result. */
char *hl_short_name(const char *identity);

#endif
