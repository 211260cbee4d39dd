/* Blocking transfers, which a signal would cut short.  Each is a single call, far larger than the
   kernel's buffer, and its peer is a slow child. */
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>

enum { PEER_CHUNK = 16384 };

struct transfer {
    int file;
    pid_t peer;
    char *bytes;
    ssize_t size;
};

static inline _Noreturn void be_peer(int file, const struct transfer *transfer, bool sends)
{
    static char chunk[PEER_CHUNK];
    work(WORK_MS);
    for (ssize_t done = 0, length; done < transfer->size; done += length, usleep(200)) {
        length = transfer->size - done < PEER_CHUNK ? transfer->size - done : PEER_CHUNK;
        length = sends ? write(file, transfer->bytes + done, length) : read(file, chunk, length);
        if (length <= 0 || (!sends && memcmp(chunk, transfer->bytes + done, length) != 0))
            _exit(1);
    }
    _exit(0);
}

enum peer { READS_PIPE, READS_SOCKET, WRITES_SOCKET };

static inline struct transfer begin_transfer(enum peer peer, int variety)
{
    struct transfer transfer = {.size = 150000 + 100 * variety};
    transfer.bytes = malloc(transfer.size);
    for (ssize_t i = 0; i < transfer.size; i++)
        transfer.bytes[i] = (char)(i % 251);
    int ends[2];
    EXPECT((peer == READS_PIPE ? pipe(ends) : socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) == 0);
    setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &(int){PEER_CHUNK}, sizeof(int));
    transfer.peer = fork();
    if (transfer.peer == 0) {
        close(ends[1]);
        be_peer(ends[0], &transfer, peer == WRITES_SOCKET);
    }
    close(ends[0]);
    transfer.file = ends[1];
    return transfer;
}

static inline void end_transfer(struct transfer *transfer, const char *call, ssize_t moved)
{
    say("%s %s moved %zd of %zd bytes", moved == transfer->size ? "ok" : "WRONG", call, moved,
        transfer->size);
    close(transfer->file);
    await(transfer->peer, 0);
    free(transfer->bytes);
}

static inline void whole_write(int variety)
{
    struct transfer t = begin_transfer(variety % 2 ? READS_PIPE : READS_SOCKET, variety);
    end_transfer(&t, "write", write(t.file, t.bytes, t.size));
}

static inline void whole_writev(int variety)
{
    struct transfer t = begin_transfer(variety % 2 ? READS_PIPE : READS_SOCKET, variety);
    struct iovec parts[] = {{t.bytes, variety}, {t.bytes + variety, t.size - variety}};
    end_transfer(&t, "writev", writev(t.file, parts, 2));
}

static inline void whole_sendmsg(int variety)
{
    struct transfer t = begin_transfer(READS_SOCKET, variety);
    struct iovec parts[] = {{t.bytes, variety}, {t.bytes + variety, t.size - variety}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
    end_transfer(&t, "sendmsg", sendmsg(t.file, &message, 0));
}

static inline void whole_recv(int variety)
{
    struct transfer t = begin_transfer(WRITES_SOCKET, variety);
    char *received = calloc(t.size, 1);
    ssize_t moved = recv(t.file, received, t.size, MSG_WAITALL);
    EXPECT(memcmp(received, t.bytes, t.size) == 0);
    free(received);
    end_transfer(&t, "recv", moved);
}

static inline void whole_sendfile(int variety)
{
    struct transfer t = begin_transfer(READS_SOCKET, variety);
    int source = memfd_create("source", 0);
    EXPECT(write(source, t.bytes, t.size) == t.size);
    end_transfer(&t, "sendfile", sendfile(t.file, source, &(off_t){0}, t.size));
    close(source);
}

static inline void whole_splice(int variety)
{
    struct transfer t = begin_transfer(READS_SOCKET, variety);
    int source[2];
    EXPECT(pipe2(source, O_NONBLOCK) == 0 && fcntl(source[1], F_SETPIPE_SZ, t.size) > 0);
    EXPECT(write(source[1], t.bytes, t.size) == t.size);
    fcntl(source[0], F_SETFL, 0);
    end_transfer(&t, "splice", splice(source[0], NULL, t.file, NULL, t.size, 0));
    close(source[0]);
    close(source[1]);
}

/* These two never sleep, but they look for a pending signal after each page. */
static inline void whole_getrandom(int variety)
{
    ssize_t size = 3000000 + 2000 * variety;
    char *bytes = malloc(size);
    EXPECT(getrandom(bytes, size, 0) == size);
    free(bytes);
}

static inline void whole_urandom(int variety)
{
    ssize_t size = 3000000 + 2000 * variety;
    char *bytes = malloc(size);
    int file = open("/dev/urandom", O_RDONLY);
    EXPECT(read(file, bytes, size) == size);
    close(file);
    free(bytes);
}
