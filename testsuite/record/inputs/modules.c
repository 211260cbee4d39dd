/* Uses one library that it is linked with, and two that take each other's place in memory. */
#include <dlfcn.h>
#include <stdlib.h>

typedef void entry_function(void (*callback)(void));
entry_function linked_entry;

static volatile int sink;

void early_target(void)
{
    sink++;
}
void (*volatile early_pointer)(void) = early_target;

/* The linked library's constructor calls this before ours have run. */
void early(void)
{
    early_pointer();
}

static void callback(void)
{
    sink += 2;
}

static void use(const char *path, const char *name)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        exit(1);
    ((entry_function *)dlsym(library, name))(callback);
    dlclose(library);
}

int main(void)
{
    linked_entry(callback);
    use("./libfirst.so", "first_entry");
    use("./libother.so", "other_entry");
    use("./libfirst.so", "first_entry");
    return 0;
}
