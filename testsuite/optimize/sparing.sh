# hotline optimize takes away only what the compiler wrote, and changes nothing about a program but
# its code.
source "$TESTSUITE/lib/optimizing.sh"
build='gcc -O2 main.c core.c -o app'
train=(--train './app 50')

new_project broken
cp /bin/true app && echo oops >>core.c
optimize --build "$build" "${train[@]}" || :
check 'a program outlives a build that fails' cmp app /bin/true

new_project others
cp /bin/true a.out && cp /bin/true tool && echo '-o app' >arguments
optimize --build 'gcc missing.c -o tool; gcc -O2 main.c core.c --output=app; gcc -O2 main.c core.c @arguments' "${train[@]}"
check 'so does one that could not be built' cmp tool /bin/true
check 'and an a.out that was not the output' cmp a.out /bin/true

new_project linked
optimize --build "$build" "${train[@]}"
cp /bin/true ../installed && ln -sf ../installed app
optimize --build "$build" "${train[@]}"
check "a link in a product's place is not followed" cmp ../installed /bin/true
cp /bin/true app
optimize --build 'gcc -O2 main.c core.c -o other' --train './other 50'
check "a file in a product's place stays" cmp app /bin/true

new_project folders
build='mkdir -p b && gcc -O2 main.c core.c -o b/app'
optimize --build "$build" --train 'b/app 50'
sleep 0.05 && echo mine >b/notes
optimize --build "$build" --train 'b/app 50'
expect_equal 'a build directory that the user has added to stays' mine "$(<b/notes)"
optimize --build 'mkdir -p copy/.git && gcc -O2 main.c core.c -o copy/app' --train 'copy/app 50'
expect_no_match 'and so does a checkout' copy "$(ls out/earlier-builds)"

new_project archive
# shellcheck disable=SC2016 # make expands these
printf '%s\n' CFLAGS=-O2 .SECONDARY: 'app: all.a; $(CC) -o $@ $^' 'all.a: main.o core.o; ar rc $@ $^' >Makefile
echo mine >member && ar rc all.a member && touch -d 2000-01-01 all.a
expect_optimized 'objects that only an archive needs' --build make "${train[@]}"
expect_equal 'its other members stay' mine "$(ar p all.a member)"

[[ $(id -u) == 0 ]] || unsupported 'giving a file away needs root'
new_project owned
optimize --build 'gcc -O2 main.c core.c -o app && chown 65534:65534 app && chmod 6751 app' "${train[@]}"
expect_equal 'a program keeps its owner and mode' '65534 65534 6751' "$(stat -c '%u %g %a' app)"
expect_equal 'and its copies have no privileges' '' "$(find out -perm /6000)"
