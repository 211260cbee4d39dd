#include "support/process.h"

#include "support/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *hl_command_output(const char *command, struct hl_error *error)
{
    FILE *pipe = popen(command, "re");
    if (!pipe) {
        hl_fail_errno(error, "cannot run '%s'", command);
        return NULL;
    }
    char *text = NULL;
    size_t room = 0;
    ssize_t length = getdelim(&text, &room, '\0', pipe);
    char *output = NULL;
    if (pclose(pipe) != 0)
        hl_fail(error, "'%s' failed", command);
    else if (length <= 0)
        output = hl_copy_text("", 0);
    else
        output = hl_copy_text(text, (size_t)length - (text[length - 1] == '\n'));
    free(text);
    return output;
}

bool hl_is_plain_word(const char *word)
{
    for (const unsigned char *c = (const unsigned char *)word; *c; c++)
        if (*c < 0x80 && !isalnum(*c) && !strchr("-_./=,+@", *c))
            return false;
    return true;
}

char *hl_quote_word(const char *word)
{
    char *quoted = HL_NEW(char, 4 * strlen(word) + 3), *end = stpcpy(quoted, "'");
    for (; *word; word++) {
        /* Within single quotes GCC honours a backslash and the shell does not; outside, both do. */
        if (*word == '\'' || *word == '\\')
            end += sprintf(end, "'\\%c'", *word);
        else
            *end++ = *word;
    }
    *end = '\'';
    return quoted;
}
