/* Usage: nginx-client PORT SECONDS PATH FILE [PATH FILE]...
   Fetches the paths in turn, and compares each body with its file.  Every request has a connection
   of its own, because a reload may close an idle one. */
#include "client.h"

#include <fcntl.h>
#include <sys/mman.h>

enum { MAX_PAGES = 16 };

struct page {
    char request[256];
    const char *body;
    size_t size;
};

static void load_page(struct page *page, const char *path, const char *name)
{
    snprintf(page->request, sizeof page->request, "GET %s HTTP/1.0\r\n\r\n", path);
    int file = open(name, O_RDONLY);
    page->size = (size_t)lseek(file, 0, SEEK_END);
    page->body = mmap(NULL, page->size, PROT_READ, MAP_PRIVATE, file, 0);
    if (page->body == MAP_FAILED)
        err(2, "%s", name);
    close(file);
}

static void fetch(const struct page *page)
{
    FILE *server = connect_to_server();
    send_request(server, page->request, strlen(page->request));
    const char *line = read_line(server);
    if (strcmp(line, "HTTP/1.1 200 OK\r\n") != 0)
        errx(1, "a reply was wrong after %lld: %s", replies, line);
    while (strcmp(read_line(server), "\r\n") != 0)
        continue;
    expect_bytes(server, page->body, page->size);
    if (getc(server) != EOF || ferror(server))
        errx(1, "a reply did not end after %lld", replies);
    fclose(server);
    replies++;
}

int main(int argc, char **argv)
{
    static struct page pages[MAX_PAGES];
    int count = (argc - 3) / 2;
    if (count < 1 || count > MAX_PAGES)
        return 2;
    for (int i = 0; i < count; i++)
        load_page(&pages[i], argv[3 + 2 * i], argv[4 + 2 * i]);
    for (begin_load(argv); load_goes_on();)
        fetch(&pages[replies % count]);
    printf("%lld replies right\n", replies);
    return 0;
}
