/* One binary for both of SQLite's workloads: `--sql` runs standard input on a database in memory,
   and any other arguments go to SQLite's own speedtest1. */
#include "sqlite3.h"

#include <stdio.h>
#include <string.h>

#undef main
int speedtest_main(int argc, char **argv);

static int print_checksums(void *unused, int count, char **values, char **names)
{
    if (strcmp(names[0], "checksum") == 0)
        printf("checksum %s\n", values[0]);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc != 2 || strcmp(argv[1], "--sql") != 0)
        return speedtest_main(argc, argv);

    char *script = NULL;
    size_t room = 0;
    sqlite3 *database;
    if (getdelim(&script, &room, '\0', stdin) < 0 || sqlite3_open(":memory:", &database))
        return 1;
    if (sqlite3_exec(database, script, print_checksums, NULL, NULL)) {
        fprintf(stderr, "%s\n", sqlite3_errmsg(database));
        return 1;
    }
    return sqlite3_close(database);
}
