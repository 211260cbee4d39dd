/* SPDX-License-Identifier: MIT-0

   What the runtime says when it cannot start.  The program then runs on uncounted. */
#include "internal.h"

enum { STANDARD_ERROR = 2, MAX_MESSAGE = MAX_DIRECTORY + 200 };

static const struct {
    int error;
    char text[32];
} reasons[] = {
    {EACCES, "Permission denied"},
    {EBADMSG, "A file there is damaged"},
    {EDQUOT, "Disk quota exceeded"},
    {EFBIG, "File too large (see ulimit -f)"},
    {EINVAL, "Invalid argument"},
    {EIO, "Input/output error"},
    {ELOOP, "A symbolic link is in the way"},
    {EMFILE, "Too many open files"},
    {ENAMETOOLONG, "File name too long"},
    {ENFILE, "Too many open files in system"},
    {ENODEV, "Its files cannot be mapped"},
    {ENOENT, "No such file or directory"},
    {ENOMEM, "Cannot allocate memory"},
    {ENOSPC, "No space left on device"},
    {ENOTDIR, "Not a directory"},
    {EPERM, "Operation not permitted"},
    {EROFS, "Read-only file system"},
};

ONE_COPY void __hotline_complain(const char *what, const char *subject, const char *reason)
{
    char message[MAX_MESSAGE], *end = message;
    const char *words[] = {"hotline: ", what, " ", subject, ": ", reason};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        end = append(end, message + sizeof message, words[i]);
    *end++ = '\n';
    __hotline_write(STANDARD_ERROR, message, end - message);
}

ONE_COPY void __hotline_complain_of_error(const char *what, const char *directory, int error)
{
    char start[32], number[] = "error 0000";
    char *end = append(start, start + sizeof start, "cannot keep ");
    append(append(end, start + sizeof start, what), start + sizeof start, " in");

    const char *reason = number;
    for (int rest = -error, digit = sizeof number - 2; rest; rest /= 10)
        number[digit--] = (char)('0' + rest % 10);
    for (size_t i = 0; i < sizeof reasons / sizeof *reasons; i++)
        if (reasons[i].error == -error)
            reason = reasons[i].text;
    __hotline_complain(start, directory, reason);
}
