# Redis: one event loop, a few helper threads, and a fork for each background save.
PACKAGE=redis BINARY=src/redis-server

# Debian's tarball leaves out the bundled allocator.
build() {
    make -C src redis-server CC="$CC" MALLOC=libc OPTIMIZATION=-O2 REDIS_CFLAGS="$FLAGS"
}

WORKER_COUNT=0 READY='Ready to accept connections' LOAD=()
TROUBLE='crashed by signal|terminated by signal|saving error|ASSERTION FAILED'

serve() {
    exec "$1" --bind 127.0.0.1 --port "$PORT" --save '' --dir . --logfile log
}
