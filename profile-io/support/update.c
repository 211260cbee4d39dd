#include "support/update.h"

#include "support/input.h"
#include "support/memory.h"
#include "support/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void release(struct hl_update *update)
{
    if (update->lock >= 0)
        close(update->lock);
    free(update->path);
    free(update->draft);
    *update = (struct hl_update){.lock = -1};
}

/* A new file starts empty, so that there is something to lock. */
static bool lock_or_create(struct hl_update *update)
{
    while ((update->lock = hl_lock_file(update->path)) < 0 && errno == ENOENT) {
        int file = open(update->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
        if (file < 0 && errno != EEXIST)
            return false;
        update->created = file >= 0;
        if (file >= 0)
            close(file);
    }
    return update->lock >= 0;
}

bool hl_update_open(struct hl_update *update, const char *path, struct hl_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        *update = (struct hl_update){hl_format("%s", path), hl_format("%s", path), .lock = -1};
        return true;
    }
    *update = (struct hl_update){hl_follow_links(path), .lock = -1};
    if (!update->path || !lock_or_create(update) || fstat(update->lock, &status) != 0) {
        hl_fail_errno(error, "cannot lock %s", path);
        if (update->created && stat(update->path, &status) == 0 && !status.st_size)
            unlink(update->path);
        release(update);
        return false;
    }
    update->has_content = status.st_size > 0;
    update->draft = hl_temporary_name(update->path);
    return true;
}

/* The room is reserved first, so that a full disk leaves the old content. */
static bool overwrite(const struct hl_update *update, bool *is_damaged, struct hl_error *error)
{
    struct hl_input draft;
    if (!hl_input_open(&draft, update->draft, error))
        return false;
    FILE *stream = fopen(update->path, "r+e");
    bool ok =
        stream && (fallocate(fileno(stream), FALLOC_FL_KEEP_SIZE, 0, (off_t)draft.size) == 0 ||
                   errno == EOPNOTSUPP || !draft.size);
    if (ok) {
        ok = fwrite(draft.data, 1, draft.size, stream) == draft.size && fflush(stream) == 0 &&
             ftruncate(fileno(stream), (off_t)draft.size) == 0;
        *is_damaged = !ok;
    }
    if (*is_damaged)
        hl_fail_errno(error, "%s is damaged, and %s holds what it should", update->path,
                      update->draft);
    else if (!ok)
        hl_fail_errno(error, "cannot write %s", update->path);
    if (stream)
        fclose(stream);
    hl_input_close(&draft);
    return ok;
}

/* Only root can give a file away; others can still keep a group that they are in. */
static bool keep_owner(const char *path, const struct stat *old)
{
    return chown(path, old->st_uid, old->st_gid) == 0 || chown(path, -1, old->st_gid) == 0;
}

bool hl_update_commit(struct hl_update *update, struct hl_error *error)
{
    struct stat old = {.st_mode = DEFFILEMODE};
    bool ok = true, is_damaged = false;
    if (update->lock >= 0 && fstat(update->lock, &old) == 0 && old.st_nlink > 1) {
        ok = overwrite(update, &is_damaged, error);
    } else if (update->lock >= 0) {
        keep_owner(update->draft, &old);
        chmod(update->draft, old.st_mode & ACCESSPERMS);
        ok = rename(update->draft, update->path) == 0 ||
             hl_fail_errno(error, "cannot write %s", update->path);
    }
    if (is_damaged) {
        release(update);
        return false;
    }
    update->created &= !ok;
    hl_update_discard(update);
    return ok;
}

void hl_update_forget_draft(const struct hl_update *update, struct hl_error *error)
{
    const char *draft = strstr(error->message, update->draft);
    if (draft)
        hl_fail(error, "%.*s%s%s", (int)(draft - error->message), error->message, update->path,
                draft + strlen(update->draft));
}

void hl_update_discard(struct hl_update *update)
{
    if (update->lock >= 0)
        unlink(update->draft);
    if (update->created && !update->has_content)
        unlink(update->path);
    release(update);
}
