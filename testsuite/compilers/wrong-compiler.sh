# shellcheck shell=bash
# A plugin that was built for another GCC says what differs, and how to get the right one.
read -r own _ < <(hotline flags --cc "$GCC")
own=$(dirname "${own#-fplugin=}")
version=$("$GCC" -dumpfullversion)
echo 'int main(void) { return 0; }' >main.c

# Another release, made by changing the version that the loader remembers.  It has no passes beside
# it, which stands for passes that this compiler cannot link with.
mkdir other
sed "s/${version//./\\.}/9${version:1}/g" "$own/hotline.so" >other/hotline.so
expect_failure "both versions are named" 1 \
    "version is '9${version:1}', and this one has '$version'; .*make install GCC=" \
    "$GCC" -fplugin=other/hotline.so -c main.c

for plugin in "$BUILD"/lib/hotline/*/hotline.so; do
    name=$(basename "$(dirname "$plugin")")
    [[ $plugin == "$own"/* ]] ||
        expect_failure "the plugin for $name" 1 "whose (version|target) is .*make install GCC=" \
            "$GCC" -fplugin="$plugin" -c main.c
done

cp "$own/hotline.so" other
expect_failure "half an installation" 1 'hotline-passes.so.*No such file.*make install GCC=' \
    "$GCC" -fplugin=other/hotline.so -c main.c
ln -s "$own/hotline.so" .
check "a link to the plugin is enough" "$GCC" -fplugin=./hotline.so -c main.c
