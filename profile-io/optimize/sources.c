/* The journal names the files that were compiled, but not their headers.  So the headers and build
   files near those, in the folders of -I and in the tree count too.  What the build has written
   itself does not: it is written again by each build, often with the date. */
#include "optimize/sources.h"

#include "model/identity.h"
#include "optimize/tree.h"
#include "optimize/walk.h"
#include "support/input.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SOURCES "sources" /* the fact: each path, and then a digest of its content */

static const char *digest_of(struct hl_workspace *workspace, const char *path)
{
    struct hl_input input;
    if (!hl_input_open(&input, path, &(struct hl_error){0}))
        return "none";
    uint64_t digest = hl_guid((struct hl_text){input.data, input.size});
    hl_input_close(&input);
    return hl_workspace_text(workspace, "%" PRIx64, digest);
}

static bool add_if_source(const FTSENT *entry, void *sources)
{
    if (entry->fts_info == FTS_F &&
        (hl_has_suffix(entry->fts_name, ".h .hh .hpp .hxx .inc .inl .tcc .def .mk .cmake .am ") ||
         hl_is_among(entry->fts_name, "Makefile makefile GNUmakefile CMakeLists.txt meson.build ")))
        hl_names_add(sources, hl_text_of(entry->fts_path));
    return false;
}

bool hl_note_sources(struct hl_workspace *workspace, const struct hl_journal *journal,
                     struct hl_error *error)
{
    struct hl_names sources = {0}, folders = {0};
    hl_names_add(&folders, hl_text_of(workspace->tree));
    HL_EACH(folder, journal->include_folders)
        hl_names_add(&folders, hl_text_of(*folder));
    HL_EACH(source, journal->sources) {
        hl_names_add(&sources, hl_text_of(*source));
        hl_names_add(&folders, (struct hl_text){*source, basename(*source) - 1 - *source});
    }
    HL_EACH(folder, folders)
        if (hl_is_within(*folder, workspace->tree) || !hl_is_within(*folder, "/usr"))
            hl_walk(workspace, *folder, HL_NEAR_DEPTH, add_if_source, &sources);

    hl_paths words = {0};
    HL_EACH(source, sources)
        if (!hl_is_from_build(workspace, *source)) {
            *HL_PUSH(words) = hl_format("%s", *source);
            *HL_PUSH(words) = hl_format("%s", digest_of(workspace, *source));
        }
    bool ok = hl_store_fact(workspace, SOURCES, words, error);
    hl_paths_free(&words);
    hl_names_free(&folders);
    hl_names_free(&sources);
    return ok;
}

const char *hl_find_edited_source(struct hl_workspace *workspace)
{
    hl_paths words = hl_load_fact(workspace, SOURCES);
    const char *edited = NULL;
    for (size_t i = 0; !edited && i + 1 < words.count; i += 2)
        if (strcmp(words.items[i + 1], digest_of(workspace, words.items[i])) != 0)
            edited = hl_workspace_text(workspace, "%s", words.items[i]);
    hl_paths_free(&words);
    return edited;
}
