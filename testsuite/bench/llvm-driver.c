/* A large real program for the price of a link: a small compiler driver over LLVM's static
   libraries.

       llvm-driver version
       llvm-driver print FILE
       llvm-driver optimise FILE PIPELINE
       llvm-driver compile FILE PIPELINE TRIPLE

   With REPORT_RESIDENT set it ends by printing, on standard error, how many KiB of its code and of
   its read-only data are resident. */
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REGISTER(target)                                                                           \
    (LLVMInitialize##target##TargetInfo(), LLVMInitialize##target##Target(),                       \
     LLVMInitialize##target##TargetMC(), LLVMInitialize##target##AsmPrinter())

static unsigned long resident_around(uintptr_t address)
{
    FILE *maps = fopen("/proc/self/smaps", "r");
    unsigned long low = 0, high = 0, resident = 0;
    for (char line[4096], *rest; maps && fgets(line, sizeof line, maps);) {
        unsigned long number = strtoul(line, &rest, 16);
        if (*rest == '-') {
            low = number;
            high = strtoul(rest + 1, NULL, 16);
        } else if (!strncmp(line, "Rss:", strlen("Rss:")) && low <= address && address < high) {
            resident = strtoul(line + strlen("Rss:"), NULL, 10);
        }
    }
    if (maps)
        fclose(maps);
    return resident;
}

static LLVMModuleRef load(const char *path)
{
    LLVMMemoryBufferRef text;
    LLVMModuleRef module;
    char *problem;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &text, &problem) ||
        LLVMParseIRInContext2(LLVMContextCreate(), text, &module, &problem) ||
        LLVMVerifyModule(module, LLVMReturnStatusAction, &problem))
        errx(1, "%s: %s", path, problem);
    return module;
}

static void optimise(LLVMModuleRef module, const char *pipeline, LLVMTargetMachineRef machine)
{
    LLVMErrorRef error = LLVMRunPasses(module, pipeline, machine, LLVMCreatePassBuilderOptions());
    if (error)
        errx(1, "%s", LLVMGetErrorMessage(error));
}

static void compile(LLVMModuleRef module, const char *pipeline, const char *triple)
{
    LLVMTargetRef target;
    LLVMMemoryBufferRef object;
    char *problem;
    if (LLVMGetTargetFromTriple(triple, &target, &problem))
        errx(1, "%s", problem);
    LLVMTargetMachineOptionsRef options = LLVMCreateTargetMachineOptions();
    LLVMTargetMachineOptionsSetCodeGenOptLevel(
        options, strstr(pipeline, "O0") ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault);
    LLVMTargetMachineRef machine = LLVMCreateTargetMachineWithOptions(target, triple, options);
    optimise(module, pipeline, machine);
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &problem, &object))
        errx(1, "%s", problem);
    fwrite(LLVMGetBufferStart(object), 1, LLVMGetBufferSize(object), stdout);
}

int main(int argc, char **argv)
{
    REGISTER(X86);
    REGISTER(AArch64);
    REGISTER(RISCV);
    if (argc == 2 && !strcmp(argv[1], "version")) {
        unsigned major, minor, patch;
        LLVMGetVersion(&major, &minor, &patch);
        printf("LLVM %u.%u.%u\n", major, minor, patch);
    } else if (argc == 5 && !strcmp(argv[1], "compile")) {
        compile(load(argv[2]), argv[3], argv[4]);
    } else if ((argc == 3 && !strcmp(argv[1], "print")) ||
               (argc == 4 && !strcmp(argv[1], "optimise"))) {
        LLVMModuleRef module = load(argv[2]);
        if (argc == 4)
            optimise(module, argv[3], NULL);
        fputs(LLVMPrintModuleToString(module), stdout);
    } else {
        errx(2, "unknown command");
    }
    if (getenv("REPORT_RESIDENT"))
        fprintf(stderr, "%lu %lu\n", resident_around((uintptr_t)main),
                resident_around((uintptr_t) "a string"));
    return 0;
}
