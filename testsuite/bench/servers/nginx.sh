# nginx: a master and two workers, which each reload replaces.
PACKAGE=nginx BINARY=objs/nginx

build() {
    ./configure --with-cc="$CC" --with-cc-opt="-O2 $FLAGS -Wno-error" \
        --without-http_rewrite_module --without-http_gzip_module
    make -f objs/Makefile binary
}

WORKER_COUNT=2 READY='start worker process '
TROUBLE='\[(error|crit|alert|emerg)\]|exited with code [^0]'
LOAD=(/1 html/1 /4000 html/4000 /70000 html/70000 /2000000 html/2000000 /page.ssi page)

# Plain files cost nginx little time outside the kernel, so one page has server-side includes.
write_pages() {
    local size line
    mkdir -p html logs
    for size in 1 4000 70000 2000000; do
        head -c $size /dev/urandom >html/$size
    done
    for line in {1..5000}; do
        echo "<!--# set var=\"n\" value=\"$line\" -->line <!--# echo var=\"n\" -->"
    done >html/page.ssi
    seq -f 'line %g' 5000 >page
}

serve() {
    write_pages
    cat >nginx.conf <<END
daemon off;
worker_processes $WORKER_COUNT;
error_log log notice;
events {}
http {
    access_log off;
    server {
        listen 127.0.0.1:$PORT;
        location = /2000000 { sendfile on; }
        location = /page.ssi { ssi on; ssi_types *; }
    }
}
END
    exec "$1" -p "$PWD" -c nginx.conf -e log
}

reload() {
    kill -HUP "$1"
}
