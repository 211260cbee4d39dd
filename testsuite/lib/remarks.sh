# shellcheck shell=bash
# decisions FOLDER: the calls that its remarks say were inlined, each with its context, sorted.
decisions() {
    sed -nE "s/.*remark: ('[^']*' inlined into '[^']*').* at callsite /\1 /p" "$1"/*.remarks | sort -u
}
